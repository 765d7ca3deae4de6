/** Milliseconds since 1970, on a clock that never steps. Every time that the run itself notes is by it. */
export const now = (): number => performance.timeOrigin + performance.now();

export interface PublishedEvent {
  /** The endpoints that subscribe to it. */
  endpoints: readonly string[];
  /** Kafka or the API has taken it, or its transaction is committed. */
  isAcknowledged: boolean;
  isRolledBack?: boolean;
  /** Events that share one were published in the order of their places. */
  orderingKey?: string;
}

export interface ReceivedRequest {
  /** Its event's place in the ledger. */
  event: number;
  endpoint: string;
  webhookId: string;
  attempt: number;
  /** The process that sent it. A replacement has a new number. */
  sender: number;
  /** Its signature, timestamp and data are right. */
  isAuthentic: boolean;
  arrivedAt: number;
  /** When it was answered. */
  answeredAt: number;
  /** Null until it is answered. */
  status: number | null;
}

export interface LoggedAttempt {
  number: number;
  startedAt: number;
  status: number | null;
  errorCode: string | null;
}

export interface LoggedDelivery {
  id: string;
  event: number;
  endpoint: string;
  status: 'OPEN' | 'SUCCEEDED' | 'FAILED' | 'CANCELLED';
  attempts: LoggedAttempt[];
}

/** A time in which a process could not record its outcomes: it was killed, frozen or cut off from the database. */
export interface Interruption {
  process: number | 'all';
  from: number;
  to: number;
}

export interface Restore {
  backupAt: number;
  restoredAt: number;
}

/** What was promised, what receivers got, what the log says, and what was done to the processes meanwhile. */
export class Ledger {
  readonly events: PublishedEvent[] = [];
  /** In order of arrival. */
  readonly requests: ReceivedRequest[] = [];
  log: LoggedDelivery[] = [];
  readonly orderedEndpoints = new Set<string>();
  readonly catchUps: { endpoint: string; enabledAt: number }[] = [];
  readonly interruptions: Interruption[] = [];
  readonly restores: Restore[] = [];
  /** How long the partitions of each dead or frozen dispatcher stood still, or the outbox of such a relay. */
  readonly takeoversMs: number[] = [];
  /** What went wrong with the run itself, such as a process that ended unasked or a recovery that never came. */
  readonly incidents: string[] = [];

  constructor(readonly waitsMs: readonly number[]) {}
}

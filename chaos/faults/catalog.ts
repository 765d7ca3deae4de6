import type { Rig } from '../rig/rig.js';
import { disableAndCatchUp } from './catch-up.js';
import {
  anyMoment,
  committing,
  freeze,
  killAt,
  killStorm,
  publishingPointers,
  sendingTo,
  STORM_KILLS,
} from './crashes.js';
import { deletePointerTopics, killLeader, restartKafka, silenceKafka } from './kafka.js';
import { addPartitions, rollingRestart, shiftClock } from './operations.js';
import { restartPostgres, restoreBackup, silencePostgres } from './postgres.js';
import { freezeRelay, killRelay } from './relays.js';

const FIVE_MINUTES_MS = 300_000;

export interface Fault {
  /** Does the harm and undoes what an operator would. It may say what it hit. */
  inject(rig: Rig): Promise<string | void>;
  /** About how long it takes until all is well again, which paces the load. */
  seconds: number;
  /** Its chance of coming again, once each kind has had its turn. */
  weight: number;
  /** How many faults it counts for, if not one. */
  count?: number;
  /** How many brokers it needs, if not one. */
  brokers?: number;
}

const catalog = {
  'kill-router': { inject: killAt(anyMoment('router')), seconds: 10, weight: 1 },
  'kill-sender': { inject: killAt(anyMoment('sender')), seconds: 10, weight: 1 },
  'kill-ladder': { inject: killAt(anyMoment('ladder')), seconds: 10, weight: 1 },
  'kill-housekeeping': { inject: killAt(anyMoment('housekeeping')), seconds: 2.5, weight: 4 },
  'kill-api': { inject: killAt(anyMoment('api')), seconds: 2.5, weight: 24 },
  'kill-after-stored': { inject: killAt(committing('store-batch')), seconds: 10, weight: 1 },
  'kill-after-published': { inject: killAt(publishingPointers), seconds: 10, weight: 1 },
  'kill-after-leased': { inject: killAt(committing('lease-deliveries')), seconds: 10, weight: 1 },
  'kill-after-sent': { inject: killAt(sendingTo('healthy')), seconds: 10, weight: 1 },
  'kill-after-success-recorded': { inject: killAt(committing('record-successes')), seconds: 10, weight: 1 },
  'kill-after-failure-recorded': {
    inject: killAt(committing('record-other-outcomes')),
    seconds: 10,
    weight: 1,
  },
  'kill-storm': { inject: killStorm, seconds: 27, weight: 9, count: STORM_KILLS },
  freeze: { inject: freeze, seconds: 15, weight: 1 },
  'kill-relay': { inject: killRelay, seconds: 7, weight: 1 },
  'freeze-relay': { inject: freezeRelay, seconds: 7, weight: 1 },
  'catch-up': { inject: disableAndCatchUp, seconds: 4, weight: 1 },
  'rolling-restart': { inject: rollingRestart, seconds: 30, weight: 0 },
  'clock-ahead': { inject: shiftClock(FIVE_MINUTES_MS), seconds: 10, weight: 0 },
  'clock-behind': { inject: shiftClock(-FIVE_MINUTES_MS), seconds: 10, weight: 0 },
  'add-partitions': { inject: addPartitions, seconds: 12, weight: 0 },
  'restart-kafka': { inject: restartKafka, seconds: 24, weight: 0 },
  'silence-kafka': { inject: silenceKafka, seconds: 14, weight: 0 },
  'delete-topics': { inject: deletePointerTopics, seconds: 6, weight: 0 },
  'kill-leader': { inject: killLeader, seconds: 20, weight: 0, brokers: 3 },
  'restart-postgres': { inject: restartPostgres, seconds: 13, weight: 0 },
  'silence-postgres': { inject: silencePostgres, seconds: 16, weight: 0 },
  'restore-backup': { inject: restoreBackup, seconds: 12, weight: 0 },
} satisfies Record<string, Fault>;

export type FaultKind = keyof typeof catalog;
export const faults: Record<FaultKind, Fault> = catalog;
export const faultKinds = Object.keys(catalog) as FaultKind[];

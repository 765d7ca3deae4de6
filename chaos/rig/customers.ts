import type { apiClient } from '../../test/support/api-client.js';
import type { Ledger } from '../ledger.js';

export const WAITS_MS = [1000, 5000];
/** With this timeout, a lease lasts 10 s. */
const POLICY = { timeout: '4s', waits: WAITS_MS.map((ms) => `${ms}ms`), jitter: 0 };

/** A healthy endpoint takes every event. Each of the others takes one type, which is this share of events. */
export const eventTypes = [
  { type: 'payment.paid', share: 0.77, behaviour: 'healthy' },
  { type: 'payment.updated', share: 0.15, behaviour: 'ordered' },
  { type: 'payment.disputed', share: 0.05, behaviour: 'flaky' },
  { type: 'payment.refunded', share: 0.02, behaviour: 'slow' },
  { type: 'payment.failed', share: 0.01, behaviour: 'broken' },
] as const;

/** One endpoint is fragile: it is ordered, takes every event, and is disabled after a second of failures. */
export type Behaviour = (typeof eventTypes)[number]['behaviour'] | 'fragile';

export interface Endpoint {
  id: string;
  workspace: string;
  secret: string;
  behaviour: Behaviour;
}

export interface Workspace {
  id: string;
  /** Where its events are published. */
  partition: number;
  /** The ids of the endpoints that take each type. */
  subscribers: Map<string, string[]>;
}

/** The workspaces and endpoints of a run. */
export class Customers {
  readonly workspaces: Workspace[] = [];
  /** By the path of their URL. */
  readonly endpoints = new Map<string, Endpoint>();

  constructor(
    private readonly api: ReturnType<typeof apiClient>,
    private readonly ledger: Ledger,
  ) {}

  async defineCatalogAndPolicy(): Promise<void> {
    await this.api.ok('PUT', '/policies/chaos', { body: POLICY });
    await this.api.ok('PUT', '/policies/fragile', { body: { ...POLICY, disableAfter: '1s' } });
    for (const { type } of eventTypes) {
      await this.api.ok('PUT', `/event-types/${type}`, { body: { description: type, example: {} } });
    }
  }

  /** Adds a workspace for each partition. Endpoints are dealt out in turn, so each partition gets every kind. */
  async add(partitions: number, listen: () => Promise<string>): Promise<void> {
    const added = Array.from({ length: partitions }, (_, partition) => ({
      id: `customer-${this.workspaces.length + partition}`,
      partition,
      subscribers: new Map<string, string[]>(eventTypes.map(({ type }) => [type, []])),
    }));
    for (const { id } of added) {
      await this.api.ok('PUT', `/workspaces/${id}`, { body: { name: id, policy: 'chaos' } });
    }
    const allTypes = eventTypes.map(({ type }) => type);
    for (const { type, behaviour } of eventTypes) {
      for (const workspace of behaviour === 'broken' ? added.slice(0, 1) : added) {
        await this.addEndpoint(
          workspace,
          behaviour,
          behaviour === 'healthy' ? allTypes : [type],
          await listen(),
        );
      }
    }
    if (this.workspaces.length === 0) await this.addEndpoint(added[0]!, 'fragile', allTypes, await listen());
    this.workspaces.push(...added);
  }

  private async addEndpoint(
    { id: workspace, subscribers }: Workspace,
    behaviour: Behaviour,
    types: string[],
    origin: string,
  ) {
    const path = `/${workspace}/${behaviour}`;
    const ordered = behaviour === 'ordered' || behaviour === 'fragile';
    const body = {
      url: origin + path,
      eventTypes: types,
      ordered,
      policy: behaviour === 'fragile' ? 'fragile' : null,
    };
    const { id, secret } = await this.api.ok('POST', '/endpoints', { workspace, body });
    this.endpoints.set(path, { id, workspace, secret, behaviour });
    if (ordered) this.ledger.orderedEndpoints.add(id);
    for (const type of types) subscribers.get(type)!.push(id);
  }
}

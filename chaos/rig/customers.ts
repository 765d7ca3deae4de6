import type { apiClient } from '../../test/support/api-client.js';

export const WAITS_MS = [1000, 5000];
/** With this timeout, a lease lasts 10 s. */
const POLICY = { timeout: '4s', waits: WAITS_MS.map((ms) => `${ms}ms`), jitter: 0 };

/** A healthy endpoint takes every event. Each of the others takes one type, which is this share of events. */
export const eventTypes = [
  { type: 'payment.paid', share: 0.92, behaviour: 'healthy' },
  { type: 'payment.disputed', share: 0.05, behaviour: 'flaky' },
  { type: 'payment.refunded', share: 0.02, behaviour: 'slow' },
  { type: 'payment.failed', share: 0.01, behaviour: 'broken' },
] as const;

export type Behaviour = (typeof eventTypes)[number]['behaviour'];

export interface Endpoint {
  id: string;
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

  constructor(private readonly api: ReturnType<typeof apiClient>) {}

  async defineCatalogAndPolicy(): Promise<void> {
    await this.api.ok('PUT', '/policies/chaos', { body: POLICY });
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
    for (const { type, behaviour } of eventTypes) {
      const types = behaviour === 'healthy' ? eventTypes.map((each) => each.type) : [type];
      for (const workspace of behaviour === 'broken' ? added.slice(0, 1) : added) {
        const path = `/${workspace.id}/${behaviour}`;
        const body = { url: (await listen()) + path, eventTypes: types };
        const { id, secret } = await this.api.ok('POST', '/endpoints', { workspace: workspace.id, body });
        this.endpoints.set(path, { id, secret, behaviour });
        for (const taken of types) workspace.subscribers.get(taken)!.push(id);
      }
    }
    this.workspaces.push(...added);
  }
}

import type { Health } from '#domain/health.js';
import type { AlertKind } from '#domain/policy.js';
import type { Queryable } from '../database.js';
import { statement } from '../statement.js';
import { IS_SENDING, PAUSED_MS } from './sending-switch.js';
import { toMs } from './sql.js';

export interface EndpointHealth extends Health {
  id: string;
  now: number;
}

/** Locks endpoints and reads their health. An endpoint that has been erased is left out. */
export async function lockHealth(transaction: Queryable, ids: string[]): Promise<EndpointHealth[]> {
  await lockEndpoints(transaction, ids);
  // A statement of its own, so that it sees what was committed during the wait for the locks.
  return read(transaction, ids);
}

export const lockEndpoints = statement<string[], object>(
  'lock-health',
  (given) => `
    select from hookrail.endpoint_health where endpoint_id = any(${given.array('text', (ids) => ids)})
    order by endpoint_id for no key update`,
);

const read = statement<string[], EndpointHealth>(
  'read-health',
  (given) => `
    select endpoint_id as id, ${toMs('clock_timestamp()')} as now, ${toMs('last_success_at')} as "lastSuccessAt",
      ${toMs('enabled_at')} as "enabledAt", ${toMs('failing_since')} as "failingSince",
      failing_clock_ms as "failingClockMs", ${toMs('failing_alert_at')} as "failingAlertAt",
      ${toMs('exhausted_alert_at')} as "exhaustedAlertAt", endpoint.*
    from hookrail.endpoint_health, lateral (
      select status = 'DISABLED_FAILING' or deleted_at is not null as "isDisabled",
        held_since is not null or not ${IS_SENDING} as "isHeld", held_ms + ${PAUSED_MS} as "heldMs"
      from hookrail.endpoints where id = endpoint_id limit 1
    ) endpoint
    where endpoint_id = any(${given.array('text', (ids) => ids)})`,
);

export const saveHealth = statement<(Health & { id: string })[], object>('save-health', (given) => {
  // prettier-ignore
  const changed = given.table('changed', (all) => all, {
    id: 'text', failingSince: 'timestamptz', failingClockMs: 'bigint', failingAlertAt: 'timestamptz',
    exhaustedAlertAt: 'timestamptz',
  });
  // The rows exist. An insert finds each by its key, where a join would leave the planner a choice.
  return `
    insert into hookrail.endpoint_health (endpoint_id, failing_since, failing_clock_ms, failing_alert_at, exhausted_alert_at)
    select id, "failingSince", "failingClockMs", "failingAlertAt", "exhaustedAlertAt" from ${changed}
    on conflict (endpoint_id) do update
    set failing_since = excluded.failing_since, failing_clock_ms = excluded.failing_clock_ms,
      failing_alert_at = excluded.failing_alert_at, exhausted_alert_at = excluded.exhausted_alert_at`;
});

export async function disableEndpoints(transaction: Queryable, ids: string[]): Promise<void> {
  await transaction.query(
    `update hookrail.endpoints set status = 'DISABLED_FAILING', updated_at = now() where id = any($1)`,
    [ids],
  );
}

export interface NewAlert {
  endpoint: string;
  kind: AlertKind;
  url: string;
  failingSince: number;
  lastError: string;
  deliveries: number;
  dueAt: number;
}

export const queueAlerts = statement<NewAlert[], object>('queue-alerts', (given) => {
  // prettier-ignore
  const alert = given.table('alert', (alerts) => alerts, {
    endpoint: 'text', kind: 'text', url: 'text', failingSince: 'timestamptz', lastError: 'text', deliveries: 'int',
    dueAt: 'timestamptz',
  });
  return `
    insert into hookrail.alerts as queued (endpoint_id, kind, url, failing_since, last_error, deliveries, due_at)
    select endpoint, kind, url, "failingSince", "lastError", deliveries, "dueAt" from ${alert}
    on conflict (endpoint_id, kind, due_at) do update
    set deliveries = queued.deliveries + excluded.deliveries, url = excluded.url, last_error = excluded.last_error`;
});

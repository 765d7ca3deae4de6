import type { StoredOptions } from '#domain/endpoint-options.js';
import type { EndpointStatus } from '#domain/states.js';
import type { Pool, Queryable } from '../database.js';

/** The scope of the catalog's version. Every other scope is a workspace's id, or a source's. */
export const CATALOG_SCOPE = '';

export interface Subscriber {
  id: string;
  partition: number;
  epoch: number;
  status: EndpointStatus;
  eventTypes: string[];
  options: StoredOptions;
}

export interface WorkspaceRouting {
  id: string;
  version: number;
  exists: boolean;
  isDeleted: boolean;
  endpoints: Subscriber[];
}

export interface StoredCatalog {
  version: number;
  types: { name: string; schema: string | null }[];
}

export const routingVersion = (scope: string): string =>
  `coalesce((select version from hookrail.routing_versions where scope = ${scope}), 0)`;

/** Answers for every id, since an event may name a workspace that does not exist yet. */
export async function loadWorkspaceRouting(database: Queryable, ids: string[]): Promise<WorkspaceRouting[]> {
  const { rows } = await database.query<WorkspaceRouting>({
    name: 'load-workspace-routing',
    text: `
      select asked.id, ${routingVersion('asked.id')} as version,
        (select true from hookrail.workspaces where id = asked.id) is not null as exists,
        (select deleted_at from hookrail.workspaces where id = asked.id) is not null as "isDeleted",
        to_json(array(
          select json_build_object(
            'id', id, 'partition', partition, 'epoch', epoch, 'status', status, 'eventTypes', event_types,
            'options', options)
          from hookrail.endpoints where workspace_id = asked.id and deleted_at is null
        )) as endpoints
      from unnest($1::text[]) asked (id)`,
    values: [ids],
  });
  return rows;
}

export async function loadCatalog(database: Queryable): Promise<StoredCatalog> {
  const { rows } = await database.query<StoredCatalog>(
    `select ${routingVersion('$1')} as version,
       to_json(array(select json_build_object('name', name, 'schema', schema) from hookrail.event_types)) as types`,
    [CATALOG_SCOPE],
  );
  return rows[0]!;
}

export interface StoredOffset {
  topic: string;
  partition: number;
  nextOffset: number;
  timestamp: number;
}

export async function loadOffsets(database: Queryable, sourceId = ''): Promise<StoredOffset[]> {
  const { rows } = await database.query<StoredOffset>(
    `select topic, partition, next_offset as "nextOffset", record_time_ms as timestamp
     from hookrail.topic_offsets where source_id = $1`,
    [sourceId],
  );
  return rows;
}

/** Waits for the batches that routers have begun to store, each of which writes this table. */
export async function awaitRouters(pool: Pool): Promise<void> {
  await pool.transaction((transaction) =>
    transaction.query(`set local lock_timeout = '2s'; lock table hookrail.topic_offsets in share mode`),
  );
}

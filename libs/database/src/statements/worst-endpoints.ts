import type { Figures } from '#domain/attempt-figures.js';
import type { EndpointStatus } from '#domain/states.js';
import type { Queryable } from '../database.js';

export interface FailingEndpoint {
  id: string;
  workspace: string;
  workspaceName: string;
  url: string;
  status: EndpointStatus;
  failingSince: Date | null;
  hours: Figures[];
}

/** Those with the most failed attempts. It reads only the hours that had a failure, until it has chosen. */
export async function readWorstEndpoints(
  database: Queryable,
  sinceMs: number,
  limit: number,
): Promise<FailingEndpoint[]> {
  const { rows } = await database.query<FailingEndpoint>(
    `select endpoint.id, workspace.id as workspace, workspace.name as "workspaceName", url, endpoint.status,
       failing_since as "failingSince", (
         select json_agg(figures) from (
           select succeeded, failed, exhausted, total_ms as "totalMs", max_ms as "maxMs", histogram
           from hookrail.endpoint_hours where endpoint_id = endpoint.id and hour >= $1
         ) figures
       ) as hours
     from (
       select * from (
         select endpoint_id, sum(failed) as failures from hookrail.endpoint_hours
         where has_failures and hour >= $1 group by endpoint_id order by failures desc, endpoint_id
         -- Keeps the check below from running for every endpoint ahead of the sorting.
         offset 0
       ) ranked
       where (select deleted_at is null from hookrail.endpoints where id = endpoint_id)
       order by failures desc, endpoint_id limit $2
     ) worst
     join hookrail.endpoints endpoint on endpoint.id = worst.endpoint_id
     join hookrail.workspaces workspace on workspace.id = endpoint.workspace_id
     left join hookrail.endpoint_health health on health.endpoint_id = endpoint.id
     order by failures desc, endpoint.id`,
    [new Date(sinceMs), limit],
  );
  return rows;
}

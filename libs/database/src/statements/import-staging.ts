/** An import is put in temporary tables, then judged and applied as a whole, all in one transaction. */
import type { QueryResultRow } from 'pg';
import type { Queryable } from '../database.js';
import type { EndpointEntity } from '../entities/endpoint.entity.js';
import { NAME } from '../schema/columns.js';

type EndpointColumns = 'id' | 'url' | 'description' | 'eventTypes' | 'status' | 'policy' | 'options';

/** A line that names only a workspace has none of the optional fields. */
export interface StagedLine extends Partial<Pick<EndpointEntity, EndpointColumns>> {
  line: number;
  workspaceId: string;
  /** The workspace's fields that this line gives. */
  workspace: object;
  /** Sealed, in base64. */
  credentials?: string;
  /** Equal for lines that describe an endpoint alike. */
  digest?: string;
}

const PAGE_ROWS = 1000;

export async function stageLines(transaction: Queryable, batches: AsyncIterable<string[]>): Promise<void> {
  await transaction.query(`
    create temporary table import_lines (
      line integer, "workspaceId" ${NAME}, workspace jsonb, id ${NAME}, url text, description text,
      "eventTypes" text[], status text, policy ${NAME}, options jsonb, credentials text, digest text
    ) on commit drop`);
  for await (const jsonLines of batches) {
    await transaction.query(
      'insert into import_lines select * from json_populate_recordset(null::import_lines, $1)',
      [`[${jsonLines.join()}]`],
    );
  }
  await transaction.query('analyze import_lines');
}

/** Keeps other imports out, and the API from adding endpoints to the workspaces that exist. */
export async function lockForImport(transaction: Queryable): Promise<void> {
  await transaction.query(`
    select pg_advisory_xact_lock(hashtext('hookrail.import'));
    select count(*) from (
      select from hookrail.workspaces where id in (select "workspaceId" from import_lines)
      order by id for no key update
    ) locked`);
}

/** Works out what is new. `defaults` are the fields of a workspace that no line gives. */
export async function planImport(transaction: Queryable, defaults: object): Promise<void> {
  await transaction.query(
    `create temporary table import_workspaces on commit drop as
     select given.id, given.line, stored.id is null as is_new, stored.deleted_at is not null as is_deleted,
       $1::jsonb || jsonb_build_object('name', given.id) || coalesce(given.fields, '{}')
         || jsonb_strip_nulls(jsonb_build_object('endpointLimit', stored.endpoint_limit)) as fields
     from (
       select "workspaceId" as id, min(line) as line,
         jsonb_object_agg(key, value) filter (where key is not null) as fields
       from import_lines left join jsonb_each(workspace) on true group by 1
     ) given left join hookrail.workspaces stored using (id)`,
    [defaults],
  );
  // The id finds an endpoint of an earlier import, also after its URL was changed or it was deleted.
  await transaction.query(`
    create temporary table import_endpoints on commit drop as
    select line, "workspaceId", coalesce(earlier.id, registered.id, given.id) as id, first_line, is_alike,
      case when line > first_line then 'repeated' when earlier.deleted_at is not null then 'deleted'
        when coalesce(earlier.id, registered.id) is not null then 'exists' else 'new' end as result
    from (
      select line, "workspaceId", id, url, first_value(line) over same as first_line,
        digest = first_value(digest) over same as is_alike
      from import_lines where id is not null window same as (partition by id order by line)
    ) given
    left join hookrail.endpoints earlier using (id)
    left join (
      select workspace_id, url, min(id) as id from hookrail.endpoints where deleted_at is null group by 1, 2
    ) registered on (registered.workspace_id, registered.url) = ("workspaceId", given.url);
    analyze import_workspaces, import_endpoints`);
}

/** What no line shows by itself. */
export const importFaults = (transaction: Queryable) =>
  rowsOf<{ line: number; message: string }>(
    transaction,
    `select line, format('url is also on line %s, with other fields; a workspace gets one endpoint for each URL', first_line) as message
     from import_endpoints where not is_alike
     union all
     select line, 'the workspace was deleted; create it again through the API first'
     from import_workspaces where is_deleted
     union all
     select line, format('the workspace''s %s differs from line %s', key, first_line) from (
       select line, key, first_value(line) over same as first_line, value = first_value(value) over same as is_alike
       from import_lines, jsonb_each(workspace) window same as (partition by "workspaceId", key order by line)
     ) fields where not is_alike
     union all
     select added.line, format('the workspace would have %s endpoints, over its limit of %s; %s', total, fields -> 'endpointLimit',
       case when is_new then 'give it a higher endpointLimit' else 'raise its endpointLimit through the API' end)
     from (
       select "workspaceId" as id, max(line) as line, count(*) + (
         select count(*) from hookrail.endpoints where workspace_id = "workspaceId" and deleted_at is null
       ) as total from import_endpoints where result = 'new' group by "workspaceId"
     ) added join import_workspaces using (id) where not is_deleted and total > (fields -> 'endpointLimit')::int
     order by line`,
  );

export interface LineResult {
  line: number;
  workspaceId: string;
  createsWorkspace: boolean;
  endpointId: string | null;
  result: 'new' | 'exists' | 'deleted' | 'repeated' | null;
}

export const importResults = (transaction: Queryable) =>
  rowsOf<LineResult>(
    transaction,
    `select given.line, given."workspaceId", is_new and workspace.line = given.line as "createsWorkspace",
       endpoint.id as "endpointId", result
     from import_lines given join import_workspaces workspace on workspace.id = given."workspaceId"
     left join import_endpoints endpoint on endpoint.line = given.line order by given.line`,
  );

export async function applyImport(transaction: Queryable): Promise<void> {
  await transaction.query(`
    insert into hookrail.workspaces (id, name, members, status, policy, locale, endpoint_limit)
    select id, given.* from import_workspaces,
      jsonb_to_record(fields) given (name text, members jsonb, status text, policy text, locale text, "endpointLimit" int)
    where is_new order by id on conflict do nothing;

    insert into hookrail.endpoints (id, workspace_id, url, description, event_types, credentials, status, policy, options)
    select id, "workspaceId", url, description, "eventTypes", decode(credentials, 'base64'), status, policy, options
    from import_lines where line in (select line from import_endpoints where result = 'new') order by line`);
}

async function* rowsOf<Row extends QueryResultRow>(
  transaction: Queryable,
  query: string,
): AsyncGenerator<Row> {
  await transaction.query(`declare import_rows no scroll cursor for ${query}`);
  for (let count = PAGE_ROWS; count === PAGE_ROWS;) {
    const { rows } = await transaction.query<Row>(`fetch ${PAGE_ROWS} from import_rows`);
    yield* rows;
    count = rows.length;
  }
  await transaction.query('close import_rows');
}

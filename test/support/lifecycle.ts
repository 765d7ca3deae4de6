import { setTimeout as sleep } from 'node:timers/promises';
import type { Stack } from './stack.js';
import { until } from './until.js';

interface Endpoint {
  id: string;
  workspace: string;
}

/** Shorthands for what a customer does with endpoints and deliveries. */
export function lifecycle(stack: Stack) {
  const read = (endpoint: Endpoint) => stack.ok('GET', `/endpoints/${endpoint.id}`, endpoint);
  return {
    read,
    untilEndpoint: (endpoint: Endpoint, status: string) =>
      until(`the endpoint to be ${status}`, async () => (await read(endpoint)).status === status),
    patch: ({ id, workspace }: Endpoint, body: object) =>
      stack.call('PATCH', `/endpoints/${id}`, { workspace, body }),
    act: ({ id, workspace }: Endpoint, action: string, body?: object) =>
      stack.call('POST', `/endpoints/${id}/${action}`, { workspace, body }),
    resend: ({ workspace }: Endpoint, { id }: { id: string }) =>
      stack.call('POST', `/deliveries/${id}/resend`, { workspace }),
    /** The event's view, once it has been routed. */
    event: ({ workspace }: { workspace: string }, id: string) =>
      until(`the event ${id}`, async () => {
        const answer = await stack.call('GET', `/events/${encodeURIComponent(id)}`, { workspace });
        return answer.status === 200 && { ...answer.body, text: answer.text };
      }),
  };
}

/** For rules that are about time passing, where there is no signal to wait for. */
export const letTimePass = (ms: number) => sleep(ms);

/** The tables that hold a text, in any column. */
export async function tablesHolding(stack: Stack, text: string): Promise<string[]> {
  const tables = await stack.sql(
    `select relname from pg_class where relnamespace = 'hookrail'::regnamespace and relkind in ('r', 'p') and not relispartition`,
  );
  const selects = tables.map(
    ({ relname }) =>
      `select '${relname}' as name from hookrail.${relname} t where strpos(t::text, $1) + strpos(t::text, $2) > 0`,
  );
  const rows = await stack.sql(`${selects.join(' union ')} order by 1`, [
    text,
    Buffer.from(text).toString('hex'),
  ]);
  return rows.map(({ name }) => name);
}

/** A job, once it has ended. */
export const endOf = (stack: Stack, { workspace }: { workspace: string }, { id }: { id: string }) =>
  until(`the job ${id} to end`, async () => {
    const job = await stack.ok('GET', `/jobs/${id}`, { workspace });
    return job.status !== 'RUNNING' && job;
  });

export const untilAllFinished = (stack: Stack, { id }: { id: string }) =>
  until('all deliveries to finish', async () => {
    const open = await stack.sql('select from hookrail.open_deliveries where endpoint_id = $1 limit 1', [id]);
    return open.length === 0;
  });

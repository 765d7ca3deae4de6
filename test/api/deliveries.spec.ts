import { describe, expect, it } from 'vitest';
import { newId } from '#domain/ids.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';
import { expectProblem, readAll } from './expectations.js';

const stack = await sharedStack();
const { call, ok } = stack;
const OTHER_TYPE = 'deal.won';
await ok('PUT', `/event-types/${OTHER_TYPE}`);

// Twelve events go to each of three endpoints, where they succeed, fail, and wait to be retried.
const workspace = await stack.workspace({ policy: { waits: [] } });
const healthy = await stack.endpoint({ workspace });
const failing = await stack.endpoint({ workspace, reply: 500 });
const retrying = await stack.endpoint({ workspace, reply: 500 });
await stack.sql(`update hookrail.endpoints set policy = 'patient' where id = $1`, [retrying.id]);
const eventIds: string[] = [];
for (const type of [TYPE, OTHER_TYPE, TYPE]) {
  const ids = await Promise.all(
    ['a', 'b', 'a', 'c'].map((orderingKey) => stack.publish({ workspace }, { type, orderingKey })),
  );
  for (const id of ids) {
    await stack.delivery(healthy, id, 'SUCCEEDED');
    await stack.delivery(failing, id, 'FAILED');
    await stack.delivery(retrying, id, 'RETRYING');
  }
  eventIds.push(...ids);
}
const all: Record<string, string>[] = (await ok('GET', '/deliveries', { workspace })).data;
const middle = all[18]!.createdAt!;

describe('the list of deliveries', () => {
  it('is newest first', () => {
    expect(all.map(({ eventId }) => eventId)).toEqual(eventIds.toReversed().flatMap((id) => [id, id, id]));
  });

  it.each([1, 2, 5, 36])('misses and repeats nothing at %i to a page', async (limit) => {
    expect(await readAll(stack, '/deliveries', limit, workspace)).toEqual(all);
  });

  it.each<[string, number, (row: Record<string, string>) => boolean]>([
    ['status=failed', 12, (row) => row.status === 'FAILED'],
    ['status=Retrying,SUCCEEDED', 24, (row) => row.status !== 'FAILED'],
    ['status=failed&status=failed,cancelled', 12, (row) => row.status === 'FAILED'],
    ['status=pending,sending', 0, () => false],
    [`endpointId=${healthy.id}`, 12, (row) => row.endpointId === healthy.id],
    [`eventId=${eventIds[5]}`, 3, (row) => row.eventId === eventIds[5]],
    ['eventId=unheard-of', 0, () => false],
    ['orderingKey=a', 18, (row) => row.orderingKey === 'a'],
    [`type=${OTHER_TYPE}`, 12, (row) => row.type === OTHER_TYPE],
    [`type=${OTHER_TYPE}&status=failed`, 4, (row) => row.type === OTHER_TYPE && row.status === 'FAILED'],
    [`type=${TYPE}&status=succeeded`, 8, (row) => row.type === TYPE && row.status === 'SUCCEEDED'],
    [
      `type=${TYPE}&orderingKey=b&status=failed`,
      2,
      (row) => row.type === TYPE && row.orderingKey === 'b' && row.status === 'FAILED',
    ],
  ])('is filtered (case %#)', async (filter, count, matches) => {
    const rows = await readAll(stack, `/deliveries?${filter}`, 5, workspace);
    expect(rows).toEqual(all.filter(matches));
    expect(rows).toHaveLength(count);
  });

  it('is split in two by a time', async () => {
    const since = await readAll(stack, `/deliveries?since=${middle.replace('Z', '+00:00')}`, 7, workspace);
    const until = await readAll(stack, `/deliveries?until=${middle}`, 7, workspace);
    expect(since.at(-1).createdAt).toBe(middle);
    expect([...since, ...until]).toEqual(all);
  });

  it('does not exist for another workspace', async () => {
    const other = { workspace: await stack.workspace() };
    expect((await ok('GET', `/deliveries?endpointId=${healthy.id}`, other)).data).toEqual([]);
    for (const { id } of all.slice(0, 3)) {
      expectProblem(await call('GET', `/deliveries/${id}`, other), 404, 'WEBHOOK_DELIVERY_NOT_FOUND');
    }
  });

  it('keeps the deliveries of a deleted endpoint', async () => {
    await stack.sql('update hookrail.endpoints set deleted_at = now() where id = $1', [healthy.id]);
    expect(await readAll(stack, `/endpoints/${healthy.id}/deliveries`, 5, workspace)).toHaveLength(12);
    expect(await readAll(stack, '/deliveries', 50, workspace)).toEqual(all);
  });

  it('finds a test, which has no event, by its event id', async () => {
    const { id, workspace: own } = await stack.endpoint();
    const createdAt = new Date();
    const eventId = newId('evt', createdAt.getTime());
    await stack.sql(
      `insert into hookrail.finished_deliveries (event_seq, created_at, finished_at, attempt_count, resend_count, is_test, id, endpoint_id, status, event_id, type)
       values (0, $1, $1, 0, 0, true, 'whd_test', $2, 'CANCELLED', $3, $4)`,
      [createdAt, id, eventId, TYPE],
    );
    expect((await ok('GET', `/deliveries?eventId=${eventId}`, { workspace: own })).data).toMatchObject([
      { id: 'whd_test', isTest: true },
    ]);
  });
});

describe('a delivery', () => {
  it('shows the text sent and its attempts, the last of them in the list too', async () => {
    const endpoint = await stack.endpoint({
      policy: { waits: ['10ms'] },
      reply: ({ attempt, response }) =>
        attempt === 1 ? 503 : response.writeHead(201, { 'x-node': 'b' }).end('thanks'),
    });
    const eventId = await stack.publish(endpoint, { data: '{ "amount": 10.50 }' });
    const { requestBody, attempts, ...row } = await stack.delivery(endpoint, eventId, 'SUCCEEDED');

    expect(requestBody).toBe(endpoint.receiver.requests[0]!.body.toString());
    expect(attempts).toMatchObject([
      { number: 1, responseStatus: 503, responseBody: '', errorCode: 'HTTP_STATUS' },
      {
        number: 2,
        responseStatus: 201,
        responseBody: 'thanks',
        responseHeaders: { 'x-node': 'b' },
        errorCode: null,
      },
    ]);
    expect(row).toMatchObject({
      attemptCount: 2,
      lastAttemptAt: attempts[1].startedAt,
      nextAttemptAt: null,
      responseBody: 'thanks',
    });
    expect((await ok('GET', '/deliveries', { workspace: endpoint.workspace })).data).toEqual([row]);
  });

  it('has a next attempt while it waits, and none while it is being sent', async () => {
    const paused = await stack.endpoint({ status: 'PAUSED' });
    const hanging = await stack.endpoint({ workspace: paused.workspace, reply: 'never' });
    const eventId = await stack.publish(paused);

    expect(await stack.delivery(paused, eventId, 'PENDING')).toMatchObject({
      nextAttemptAt: expect.any(String),
      attempts: [],
    });
    expect(await stack.delivery(hanging, eventId, 'SENDING')).toMatchObject({ nextAttemptAt: null });
  });

  it('shows no bodies past their retention, unless it is unfinished', async () => {
    const api = await stack.start(['api'], { HOOKRAIL_BODY_RETENTION: '1s' });
    const headers = {
      authorization: `Bearer ${stack.env.HOOKRAIL_OPERATOR_KEY}`,
      'hookrail-workspace': workspace,
    };
    const read = async (status: string) => {
      const { id } = all.findLast((row) => row.status === status)!;
      return (await fetch(`${api.url}/api/v1/deliveries/${id}`, { headers })).json();
    };

    await expect
      .poll(() => read('FAILED'), { timeout: 5000 })
      .toMatchObject({ requestBody: null, attempts: [{ responseStatus: 500, responseBody: null }] });
    expect(await read('RETRYING')).toMatchObject({ requestBody: expect.any(String) });
  });
});

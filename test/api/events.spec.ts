import { describe, expect, it } from 'vitest';
import { MAX_EVENT_BYTES } from '#domain/event.js';
import { apiClient } from '../support/api-client.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE, unique } from '../support/stack.js';
import { readTopic } from '../support/topics.js';
import { until } from '../support/until.js';
import { expectProblem, readAll } from './expectations.js';

const stack = await sharedStack();
const { call, ok } = stack;
const post = (body: unknown) => call('POST', '/events', { body });
const event = (fields?: object) => ({ workspace: 'nobody', type: TYPE, data: {}, ...fields });
const published = async (id: string) =>
  (await readTopic(stack.env.KAFKA_BROKERS, stack.topics.events)).filter(({ payload }) =>
    payload?.includes(id),
  );

describe('POST /events', () => {
  it('passes data on byte for byte, alone or in an array', async () => {
    const { workspace, receiver } = await stack.endpoint();
    const data = '{ "id": 9007199254740993, "2": 10.50, "1": "João \\u00e9 ],[" }';
    const json = `{"data": ${data}, "workspace":"${workspace}","type":"${TYPE}"}`;

    const one = await post(json);
    const many = await post(`\uFEFF[\r\n  ${json},\r\n  ${json.replace('{', '{"id":"mine",')}\r\n]\r\n`);

    expect([one.status, many.status]).toEqual([202, 202]);
    expect(one.body).toEqual({ id: expect.stringMatching(/^evt_/), ids: [one.body.id] });
    expect(many.body).toEqual({ ids: [expect.stringMatching(/^evt_/), 'mine'] });
    for (const id of [one.body.id, ...many.body.ids]) {
      expect((await receiver.waitFor(id)).body.toString()).toContain(`"data":${data}}`);
    }
  });

  it('takes 1,000 events at once, and an event of nearly 1 MiB', async () => {
    expect((await post(Array.from({ length: 1000 }, () => event()))).body.ids).toHaveLength(1000);
    expect((await post(event({ data: 'a'.repeat(MAX_EVENT_BYTES - 200) }))).status).toBe(202);
  });

  it.each([
    ['workspace', event({ workspace: undefined }), 400, 'VALIDATION_FAILED'],
    ['occurredAt', event({ occurredAt: 'noon' }), 400, 'VALIDATION_FAILED'],
    ['orderingKey', event({ orderingKey: '\0' }), 400, 'VALIDATION_FAILED'],
    ['type', event({ type: 'unheard.of' }), 400, 'WEBHOOK_EVENT_TYPE_INVALID'],
    ['', event({ data: 'a'.repeat(MAX_EVENT_BYTES) }), 413, 'PAYLOAD_TOO_LARGE'],
    ['', event({ data: JSON.parse('['.repeat(200) + ']'.repeat(200)) }), 400, 'VALIDATION_FAILED'],
    ['', null, 400, 'VALIDATION_FAILED'],
  ])(
    'names the event and field at fault, and publishes nothing (case %#)',
    async (field, bad, status, code) => {
      const id = unique('e');
      expectProblem(await post(bad), status, code, field || 'body');
      expectProblem(await post([event({ id }), bad]), status, code, field ? `[1].${field}` : '[1]');
      expect(await published(id)).toEqual([]);
    },
  );

  it('refuses no body, and 1,001 events', async () => {
    for (const body of [undefined, Array.from({ length: 1001 }, () => event())]) {
      expectProblem(await post(body), 400, 'VALIDATION_FAILED', 'body');
    }
  });

  it('follows the catalog on every instance', async () => {
    const server = await stack.start(['api']);
    const other = apiClient(() => server.url, stack.env.HOOKRAIL_OPERATOR_KEY);
    const body = event({ type: 'brief' });
    expect((await other.call('POST', '/events', { body })).status).toBe(400);

    await ok('PUT', '/event-types/brief');
    expect((await other.call('POST', '/events', { body })).status).toBe(202);
    expect((await post(body)).status).toBe(202);

    await ok('DELETE', '/event-types/brief');
    expect((await post(body)).status).toBe(400);
    await until(
      'the type to stop counting',
      async () => (await other.call('POST', '/events', { body })).status === 400,
      3000,
    );
  });
});

describe('a rejected event', () => {
  async function reject(fields: { workspace: string; [field: string]: unknown }) {
    const record = JSON.stringify(event(fields));
    await stack.publishRecords([record], fields.workspace);
    const find = async () => (await ok('GET', `/rejected-events?workspace=${fields.workspace}`)).data[0];
    return { record, row: await until('the rejection', find) };
  }
  const replay = ({ id }: { id: string }) => call('POST', `/rejected-events/${id}/replay`, { body: '' });

  it('is listed with an excerpt, filtered, and read whole', async () => {
    const [workspace, id] = [unique('w'), unique('e')];
    const { record, row } = await reject({ workspace, id, type: 'unheard.of', data: '日'.repeat(500) });
    const { row: later } = await reject({ workspace: unique('w'), occurredAt: 'noon' });

    expect(row).toMatchObject({
      reason: 'UNKNOWN_TYPE',
      workspace,
      eventId: id,
      type: 'unheard.of',
      topic: stack.topics.events,
      offset: expect.any(Number),
      truncated: false,
      replayedAt: null,
    });
    expect(record.startsWith(row.body) && row.body.length < 300).toBe(true);
    expect(await ok('GET', `/rejected-events/${row.id}`)).toEqual({ ...row, body: record });
    const listed = await readAll(stack, '/rejected-events', 1);
    expect(listed.filter((other) => other.workspace !== 'nobody')).toEqual([later, row]);
    expect(await readAll(stack, `/rejected-events?eventId=${id}`, 1)).toEqual([row]);
    expect(await readAll(stack, '/rejected-events?reason=invalid_field', 1)).toEqual([later]);
  });

  it('is replayed as one and the same event, once its type exists', async () => {
    const { workspace, receiver } = await stack.endpoint();
    const { row } = await reject({ workspace, type: 'late' });
    const [{ ts }] = await published(workspace);
    expectProblem(await replay(row), 409, 'REJECTED_EVENT_UNUSABLE');

    await ok('PUT', '/event-types/late');
    const [first, second] = [await replay(row), await replay(row)];
    const { eventId } = first.body;

    expect([first.status, second.status, second.body.eventId]).toEqual([202, 202, eventId]);
    expect(JSON.parse((await receiver.waitFor(eventId)).body.toString()).occurredAt).toBe(
      new Date(ts).toISOString(),
    );
    await receiver.waitFor(await stack.publish({ workspace }));
    expect((await ok('GET', '/deliveries', { workspace })).data).toHaveLength(2);
    expect((await ok('GET', `/rejected-events/${row.id}`)).replayedAt).toEqual(expect.any(String));
  });

  it('says why it cannot be replayed', async () => {
    const taken = { workspace: unique('w'), id: 'taken' };
    await stack.publish(taken, { id: taken.id });
    const cases = {
      'other data': await reject({ ...taken, data: 2 }),
      'cut short': await reject({ workspace: unique('w'), data: 'a'.repeat(MAX_EVENT_BYTES) }),
      occurredAt: await reject({ workspace: unique('w'), occurredAt: 'noon' }),
    };
    for (const [why, { row }] of Object.entries(cases)) {
      const answer = await replay(row);
      expectProblem(answer, 409, 'REJECTED_EVENT_UNUSABLE');
      expect(answer.body.detail).toContain(why);
    }

    const { id } = cases.occurredAt.row;
    await stack.sql(
      `update hookrail.rejected_events set created_at = now() - interval '8 days' where id = $1`,
      [id],
    );
    expectProblem(await replay({ id }), 409, 'REJECTED_EVENT_BODY_EXPIRED');
    expect((await ok('GET', `/rejected-events/${id}`)).body).toBeNull();
    expectProblem(await replay({ id: 'rej_none' }), 404, 'REJECTED_EVENT_NOT_FOUND');
  });
});

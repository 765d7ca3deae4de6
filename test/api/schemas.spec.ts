import { expect, it } from 'vitest';
import { hookrail } from '../support/hookrail-process.js';
import { sharedStack } from '../support/shared-stack.js';
import { unique } from '../support/stack.js';
import { until } from '../support/until.js';
import { expectInvalid, expectProblem } from './expectations.js';

const stack = await sharedStack();
const { call, ok } = stack;
const schema = { required: ['amount'], properties: { amount: { type: 'number', multipleOf: 0.01 } } };

async function newType() {
  const type = unique('t');
  await ok('PUT', `/event-types/${type}`, { body: { schema } });
  return type;
}

it.each([
  [{ schema: { type: 'strnig' } }, 'schema'],
  [{ schema: { $ref: 'https://schemas.test/payment.json' } }, 'schema'],
  [{ schema, example: { amount: '1' } }, 'example.amount'],
  [{ schema, example: {} }, 'example.amount'],
])('stores no type for %j', async (body, field) => {
  expectInvalid(await call('PUT', '/event-types/bad', { body }), field);
  expectProblem(await call('GET', '/event-types/bad'), 404, 'EVENT_TYPE_NOT_FOUND');
});

it('takes back a type that has a schema and no example', async () => {
  const path = `/event-types/${await newType()}`;
  expect((await call('PUT', path, { body: await ok('GET', path) })).status).toBe(200);
});

it('refuses a mismatch over HTTP and from a file', async () => {
  const event = { workspace: 'acme', type: await newType(), data: { amount: 'MARKER' } };
  const answer = await call('POST', '/events', { body: [{ ...event, data: { amount: 1 } }, event] });
  const { exitCode, all } = await hookrail(['publish'], stack.env, { input: JSON.stringify(event) });

  expectProblem(answer, 400, 'VALIDATION_FAILED', '[1].data.amount');
  expect([exitCode, all]).toEqual([1, expect.stringContaining('line 1: data.amount must be number')]);
  expect(answer.text + String(all)).not.toContain('MARKER');
});

it('rejects a record, passes the next on untouched, and replays the first once it fits', async () => {
  const [type, endpoint] = [await newType(), await stack.endpoint()];
  const data = '{ "amount": 10.50, "id": 9007199254740993 }';
  const bad = await stack.publish(endpoint, { type, data: '{"amount":"MARKER"}' });
  const good = await stack.publish(endpoint, { type, data });

  expect((await endpoint.receiver.waitFor(good)).body.toString()).toContain(data);
  const rejected = await until(
    'the rejection',
    async () => (await ok('GET', `/rejected-events?eventId=${bad}`)).data[0],
  );
  expect(rejected).toMatchObject({
    reason: 'SCHEMA_MISMATCH',
    message: `data.amount must be number (schema of ${type})`,
  });

  const replay = () => call('POST', `/rejected-events/${rejected.id}/replay`);
  expectProblem(await replay(), 409, 'REJECTED_EVENT_UNUSABLE');
  await ok('PUT', `/event-types/${type}`, { body: { schema: { required: ['amount'] } } });
  expect((await replay()).status).toBe(202);
  await endpoint.receiver.waitFor(bad);
});

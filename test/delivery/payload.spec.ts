import { describe, expect, it } from 'vitest';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';
import { dataOf, verify } from '../support/verify.js';

const stack = await sharedStack();
const failOnce = { policy: { waits: ['50ms'] }, reply: ({ attempt }) => (attempt === 1 ? 500 : 200) };

describe.concurrent('what a receiver gets', () => {
  it('is the envelope, signed so that the Standard Webhooks library verifies it', async () => {
    const endpoint = await stack.endpoint({ headers: { 'X-Tenant': 'north' } });
    const occurredAt = '2027-01-02T07:00:00-03:00';
    await stack.publish(endpoint, { id: 'pay_81.paid', occurredAt, data: '{ "amount": 10.50 }' });

    const request = await endpoint.receiver.waitFor('pay_81.paid');
    expect(request.body.toString()).toBe(
      `{"id":"${request.id}","eventId":"pay_81.paid","type":"payment.paid","occurredAt":"2027-01-02T10:00:00.000Z","test":false,"data":{ "amount": 10.50 }}`,
    );
    expect(verify(endpoint.secret, request).id).toMatch(/^whd_/);
    expect(request.headers).toMatchObject({
      'content-type': 'application/json',
      'webhook-event-type': TYPE,
      'x-tenant': 'north',
    });
    expect(request.headers).not.toHaveProperty('webhook-test');
  });

  it.for([
    '{"id":9007199254740993,"amount":10.50}',
    '{"zz":1,"a":2,"10":3,"2":4}',
    '{"nome":"João 😀 日本"}',
    String.raw`{"nul":"\u0000","half":"\ud800","slash":"\/\\"}`,
    '1E+400',
    'null',
    '"text"',
  ])('keeps the bytes of %s on the first try, on a retry and in the log', async (data) => {
    const endpoint = await stack.endpoint(failOnce);
    const eventId = await stack.publish(endpoint, { data });

    const logged = await stack.delivery(endpoint, eventId, 'SUCCEEDED');
    expect(endpoint.receiver.requests).toHaveLength(2);
    for (const request of endpoint.receiver.requests) {
      expect(dataOf(request)).toBe(data);
      expect(request.body.toString()).toBe(logged.requestBody);
      expect(Number(request.headers['content-length'])).toBe(request.body.length);
      expect(verify(endpoint.secret, request).id).toBe(logged.id);
    }
  });

  it.for([
    ['comes first', '[1, 2]', (rest) => `{"data":[1, 2],${rest}}`],
    [
      'is pretty-printed',
      '{\r\n    "a": 1\r\n  }',
      (rest) => `\uFEFF{\r\n  ${rest},\r\n  "data" : {\r\n    "a": 1\r\n  }\r\n}\r\n`,
    ],
    [
      'holds a key data',
      '{"data":{"data":1}}',
      (rest) => `{"meta":{"data":0},${rest},"data":{"data":{"data":1}}}`,
    ],
    ['follows the text "data":', '2', (rest) => String.raw`{"note":"\"data\":1",${rest},"data":2}`],
  ] as const)('is the top-level data when that %s', async ([, data, record]) => {
    const endpoint = await stack.endpoint();
    await stack.publishRecords([record(`"id":"e1","workspace":"${endpoint.workspace}","type":"${TYPE}"`)]);

    expect(dataOf(await endpoint.receiver.waitFor('e1'))).toBe(data);
  });

  it("takes occurredAt from the record's time, and makes up an id, when the event has neither", async () => {
    const endpoint = await stack.endpoint();
    const record = JSON.stringify({ workspace: endpoint.workspace, type: TYPE, data: 1 });
    const before = Date.now();
    await stack.publishRecords([record, record]);

    const [first, second] = await endpoint.receiver.waitForCount(2);
    expect(first.eventId).not.toBe(second.eventId);
    const occurredAt = Date.parse(verify(endpoint.secret, first).occurredAt);
    expect(occurredAt).toBeGreaterThanOrEqual(before);
    expect(occurredAt).toBeLessThanOrEqual(first.at);
  });

  it('goes to the endpoints whose types match, and to no others', async () => {
    await stack.ok('PUT', '/event-types/deal.stage.changed', {
      body: { description: 'A deal moved', example: {} },
    });
    const workspace = await stack.workspace();
    const [family, exact, all] = await Promise.all(
      ['deal.*', TYPE, '*'].map((pattern) => stack.endpoint({ workspace, eventTypes: [pattern] })),
    );
    const deal = await stack.publish({ workspace }, { type: 'deal.stage.changed' });
    const payment = await stack.publish({ workspace });
    await all.receiver.waitForCount(2);

    const { data } = await stack.ok('GET', '/deliveries', { workspace });
    const sentTo = ({ id }) => data.filter((row) => row.endpointId === id).map((row) => row.eventId);
    expect([family, exact, all].map(sentTo)).toEqual([[deal], [payment], [payment, deal]]);
  });

  it('includes an event published right after the endpoint was created', async () => {
    const workspace = await stack.workspace();
    for (let round = 0; round < 5; round++) {
      const endpoint = await stack.endpoint({ workspace });
      expect(await endpoint.receiver.waitFor(await stack.publish(endpoint))).toBeDefined();
    }
  });

  it('is retried through a whole policy when it is just under the size limit', async () => {
    const endpoint = await stack.endpoint({ reply: 500, policy: { waits: ['50ms', '1s', '50ms'] } });
    const data = JSON.stringify('é'.repeat((1024 * 1024 - 100) / 2));
    const eventId = await stack.publish(endpoint, { data });

    expect((await stack.delivery(endpoint, eventId, 'FAILED')).attemptCount).toBe(4);
    expect(endpoint.receiver.requests.map((request) => dataOf(request) === data)).toEqual([
      true,
      true,
      true,
      true,
    ]);
  });
});

it("names Hookrail's own headers with the operator's prefix", async () => {
  await stack.dispatcher.stop();
  await stack.start(['dispatcher'], { HOOKRAIL_HEADER_PREFIX: 'x-acme-' });
  const endpoint = await stack.endpoint();
  const eventId = await stack.publish(endpoint);

  const [request] = await endpoint.receiver.waitForCount(1);
  expect(request.headers).toMatchObject({ 'x-acme-event-id': eventId, 'x-acme-attempt': '1' });
  expect(request.headers).not.toHaveProperty('webhook-attempt');
  expect(verify(endpoint.secret, request).eventId).toBe(eventId);
});

import { describe, expect, it } from 'vitest';
import { letTimePass, lifecycle, tablesHolding } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE, unique } from '../support/stack.js';
import { until } from '../support/until.js';
import { dataOf, verify } from '../support/verify.js';

const stack = await sharedStack();
const { read, patch, act, resend, event, untilEndpoint } = lifecycle(stack);
const remove = (endpoint) => stack.ok('DELETE', `/endpoints/${endpoint.id}`, endpoint);
const deliver = async (endpoint) => endpoint.receiver.waitFor(await stack.publish(endpoint));

describe.concurrent('changing an endpoint', () => {
  it('keeps its headers and credentials when the whole object is sent back', async () => {
    const receiver = await stack.receiver();
    const url = receiver.url.replace('//', '//a%40b:p%3Ass@');
    const endpoint = { ...(await stack.endpoint({ url, headers: { 'X-Key': 'k-1' } })), receiver };
    await deliver(endpoint);

    const shown = await read(endpoint);
    const { body } = await patch(endpoint, {
      ...shown,
      description: 'new',
      headers: { ...shown.headers, 'X-More': 'm' },
    });
    expect(body).toMatchObject({ description: 'new', url: shown.url });
    const request = await deliver(endpoint);
    expect(request.headers).toMatchObject({
      'x-key': 'k-1',
      'x-more': 'm',
      authorization: `Basic ${btoa('a@b:p:ss')}`,
    });
    expect(verify(endpoint.secret, request).type).toBe(TYPE);
  });

  it('sends a waiting retry to the new URL', async () => {
    const endpoint = await stack.endpoint({ reply: 500, policy: { waits: ['300ms'], window: '1m' } });
    const { eventId } = await deliver(endpoint);
    const moved = await stack.receiver();
    await patch(endpoint, { url: moved.url });

    await stack.delivery(endpoint, eventId, 'SUCCEEDED');
    expect(moved.requests).toHaveLength(1);
  });

  it.for([
    [{ url: 'https://10.0.0.1/', description: 'x' }, 'WEBHOOK_URL_FORBIDDEN', 'url'],
    [{ eventTypes: ['nothing.*'], description: 'x' }, 'WEBHOOK_EVENT_TYPE_INVALID', 'eventTypes[0]'],
    [{ headers: { 'X-New': '********' }, description: 'x' }, 'WEBHOOK_HEADER_INVALID', 'headers.X-New'],
    [{ status: 'DISABLED_FAILING', description: 'x' }, 'VALIDATION_FAILED', 'status'],
  ] as const)('refuses %j and changes nothing', async ([changes, code, field]) => {
    const endpoint = await stack.endpoint();
    const before = await read(endpoint);

    expect((await patch(endpoint, changes)).body).toMatchObject({ code, errors: [{ field }] });
    expect(await read(endpoint)).toEqual(before);
  });

  it('holds deliveries while paused, lets a test through, and sends them all on resuming', async () => {
    const endpoint = await stack.endpoint();
    await deliver(endpoint);
    await patch(endpoint, { status: 'PAUSED' });
    const held = await stack.publishMany(endpoint, 1500);
    expect((await stack.delivery(endpoint, held.at(-1)!, 'PENDING')).attemptCount).toBe(0);
    await stack.delivery(endpoint, (await act(endpoint, 'test')).body.eventId, 'SUCCEEDED');
    expect(endpoint.receiver.requests).toHaveLength(2);

    await patch(endpoint, { status: 'ACTIVE' });
    const requests = await endpoint.receiver.waitForCount(1502);
    expect(new Set(requests.slice(2).map(({ eventId }) => eventId))).toEqual(new Set(held));
  });
});

it('sends the first delivery after a change of its endpoint without help from the sweep', async () => {
  const endpoint = await stack.endpoint();
  for (const description of ['one', 'two', 'three']) {
    await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');
    await patch(endpoint, { description });
  }

  expect(await stack.dispatcher.metric('hookrail_sweep_rescues_total')).toBe(0);
});

describe.concurrent('a new secret', () => {
  it('signs a retry, which keeps its id, and the old one does not', async () => {
    const endpoint = await stack.endpoint({
      reply: ({ attempt }) => (attempt === 1 ? 500 : 200),
      policy: { waits: ['2s'] },
    });
    const first = await deliver(endpoint);
    const { secret } = (await act(endpoint, 'regenerate-secret')).body;

    const retry = await endpoint.receiver.waitFor(first.eventId, 2);
    expect(verify(secret, retry).id).toBe(first.id);
    expect(() => verify(endpoint.secret, retry)).toThrow('signature');
    expect(retry.headers['webhook-timestamp']).not.toBe(first.headers['webhook-timestamp']);
  });

  it('signs beside the old one during an overlap, and alone after it', async () => {
    const endpoint = await stack.endpoint();
    const { secret } = (await act(endpoint, 'regenerate-secret', { overlap: '4s' })).body;
    const during = await deliver(endpoint);
    for (const key of [secret, endpoint.secret]) expect(verify(key, during).id).toBe(during.id);

    await letTimePass(4000);
    const after = await deliver(endpoint);
    expect(verify(secret, after).id).toBe(after.id);
    expect(() => verify(endpoint.secret, after)).toThrow('signature');
    expect((await act(endpoint, 'regenerate-secret', { overlap: '8d' })).body.errors).toMatchObject([
      { field: 'overlap' },
    ]);
  });
});

describe.concurrent('a resend', () => {
  it.for(['{"id":9007199254740993,"amount":10.50}', '{"zz":1,"a":2,"10":3,"2":4}'])(
    'of %s has the same id and bytes, also after a success, and earlier attempts stay',
    async (data) => {
      const reply = ({ attempt, response }) =>
        response.writeHead(attempt === 1 ? 500 : 200).end(`answer ${attempt}`);
      const endpoint = await stack.endpoint({ reply, policy: { waits: ['50ms'] } });
      const eventId = await stack.publish(endpoint, { data });
      const delivery = await stack.delivery(endpoint, eventId, 'SUCCEEDED');
      expect((await resend(endpoint, delivery)).body).toMatchObject({ id: delivery.id, status: 'PENDING' });

      const { attempts } = await stack.delivery(endpoint, eventId, 'SUCCEEDED');
      expect(attempts.map(({ responseBody }) => responseBody)).toEqual(['answer 1', 'answer 2', 'answer 3']);
      expect(endpoint.receiver.requests.map(({ body }) => body.toString())).toEqual(
        Array(3).fill(delivery.requestBody),
      );
      expect(dataOf(endpoint.receiver.requests[2])).toBe(data);
    },
  );

  it('is refused while the delivery is unfinished', async () => {
    const endpoint = await stack.endpoint({ reply: 500 });
    const delivery = await stack.delivery(endpoint, await stack.publish(endpoint), 'RETRYING');

    expect((await resend(endpoint, delivery)).body.code).toBe('WEBHOOK_DELIVERY_IN_PROGRESS');
  });
});

describe.concurrent('a test delivery', () => {
  it("is the type's example, signed and marked, with one attempt and no resend", async () => {
    const endpoint = await stack.endpoint({ reply: 500, policy: { waits: ['10ms'] } });
    const { status, body } = await act(endpoint, 'test', { type: TYPE });
    expect([status, body.isTest]).toEqual([202, true]);

    const delivery = await stack.delivery(endpoint, body.eventId, 'FAILED');
    const [request] = endpoint.receiver.requests;
    expect(verify(endpoint.secret, request)).toMatchObject({
      id: body.id,
      test: true,
      type: TYPE,
      data: { amount: 1 },
    });
    expect([request.headers['webhook-test'], delivery.attemptCount]).toEqual(['true', 1]);
    expect((await resend(endpoint, delivery)).body.code).toBe('WEBHOOK_DELIVERY_IS_TEST');
    expect((await stack.ok('GET', '/events', endpoint)).data).toEqual([]);
  });

  it('reaches a disabled endpoint, and leaves it disabled', async () => {
    const endpoint = await stack.endpoint({ reply: 410, policy: { disableOnGone: true } });
    await stack.publish(endpoint);
    await untilEndpoint(endpoint, 'DISABLED_FAILING');
    endpoint.receiver.reply = 200;

    await stack.delivery(endpoint, (await act(endpoint, 'test')).body.eventId, 'SUCCEEDED');
    expect(await read(endpoint)).toMatchObject({
      status: 'DISABLED_FAILING',
      failingSince: expect.any(String),
    });
    expect((await patch(endpoint, { status: 'ACTIVE' })).body.code).toBe('WEBHOOK_ENDPOINT_NOT_ACTIVE');
  });

  it('goes ahead of a backlog', async () => {
    const endpoint = await stack.endpoint({ reply: 'never', policy: { timeout: '500ms', waits: [] } });
    await stack.delivery(endpoint, (await stack.publishMany(endpoint, 2000)).at(-1)!, 'PENDING');

    await stack.delivery(endpoint, (await act(endpoint, 'test')).body.eventId, 'FAILED');
    expect(endpoint.receiver.requests.length).toBeLessThan(100);
    await remove(endpoint);
  });
});

describe.concurrent('deleting an endpoint', () => {
  it('cancels a backlog of retries, and leaves its deliveries readable', async () => {
    const endpoint = await stack.endpoint({ reply: 500 });
    const ids = await stack.publishMany(endpoint, 2500);
    await stack.delivery(endpoint, ids.at(-1)!, 'RETRYING');
    await remove(endpoint);

    const open = () => stack.ok('GET', '/deliveries?status=pending,sending,retrying', endpoint);
    await until('all to be cancelled', async () => (await open()).data.length === 0);
    const delivery = await stack.delivery(endpoint, ids[0], 'CANCELLED');
    expect(delivery).toMatchObject({ attemptCount: 1, responseStatus: 500 });
    expect((await resend(endpoint, delivery)).body.code).toBe('WEBHOOK_ENDPOINT_NOT_FOUND');
    expect((await stack.call('GET', `/endpoints/${endpoint.id}`, endpoint)).status).toBe(404);
  });

  it('during a POST cancels that delivery, whose answer still joins the log', async () => {
    const endpoint = await stack.endpoint({ reply: 'never' });
    const request = await deliver(endpoint);
    await remove(endpoint);
    request.response.writeHead(500).end();

    const delivery = await until('the late answer', async () => {
      const found = await stack.delivery(endpoint, request.eventId, 'CANCELLED');
      return found.responseStatus === 500 && found;
    });
    expect([delivery.attemptCount, delivery.attempts.length]).toEqual([1, 1]);
    expect(stack.output()).not.toContain('"level":"error"');
  });
});

it('says of an event why each other endpoint got nothing', async () => {
  await stack.ok('PUT', '/event-types/zebra.seen', { body: { description: 'Another type', example: {} } });
  const subscribed = await stack.endpoint();
  const { workspace } = subscribed;
  const other = await stack.endpoint({ workspace, eventTypes: ['zebra.*'] });
  const earlier = await stack.publish(subscribed);
  await stack.publish(subscribed, { id: 'a/b c', data: '{"amount": 10.50}' });
  await stack.delivery(subscribed, 'a/b c', 'SUCCEEDED');
  const later = await stack.endpoint({ workspace });

  const view = await event(subscribed, 'a/b c');
  expect(view.text).toContain('"data":{"amount": 10.50}');
  expect(view.deliveries).toMatchObject([{ endpointId: subscribed.id, status: 'SUCCEEDED' }]);
  expect(view.skipped).toMatchObject([
    { endpointId: later.id, reason: 'ENDPOINT_CREATED_LATER' },
    { endpointId: other.id, reason: 'TYPE_NOT_SUBSCRIBED' },
  ]);
  const page = await stack.ok('GET', '/events?limit=1', subscribed);
  const next = await stack.ok('GET', `/events?limit=1&cursor=${page.nextCursor}`, subscribed);
  expect([...page.data, ...next.data].map(({ id }) => id)).toEqual(['a/b c', earlier]);
});

it("erases a deleted workspace's data, stores none of its later events, and frees its id", async () => {
  const marker = unique('MARK');
  const workspace = await stack.workspace({
    name: marker,
    members: [{ email: `${marker}@example.test`, role: 'OWNER' }],
  });
  const reply = ({ eventId, response }) =>
    eventId.endsWith('hangs') || response.writeHead(eventId.endsWith('fails') ? 500 : 200).end(marker);
  const endpoint = await stack.endpoint({ workspace, reply, description: marker });
  const publish = (id, fields = {}) =>
    stack.publish(endpoint, { id: `${marker}-${id}`, data: `"${marker}"`, ...fields });
  await publish('rejected', { type: 'no.such' });
  await stack.delivery(endpoint, await publish('works'), 'SUCCEEDED');
  await stack.delivery(endpoint, await publish('fails'), 'RETRYING');
  await stack.delivery(endpoint, (await act(endpoint, 'test')).body.eventId, 'SUCCEEDED');
  const hanging = await endpoint.receiver.waitFor(await publish('hangs'));

  const failures = () => stack.dispatcher.metric('hookrail_attempts_total{outcome="failure"}');
  const before = await failures();
  await stack.ok('DELETE', `/workspaces/${workspace}`);
  hanging.response.writeHead(500).end(marker);
  await publish('after');
  await until('the late answer', async () => (await failures()) > before);
  await until('the later event', () =>
    stack.dispatcher.metric('hookrail_events_total{result="deleted_workspace"}'),
  );

  for (const text of [marker, hanging.id]) expect(await tablesHolding(stack, text)).toEqual([]);
  expect(await tablesHolding(stack, endpoint.id)).toEqual(['audit_entries']);
  expect((await stack.call('GET', `/workspaces/${workspace}`)).status).toBe(404);
  await stack.ok('PUT', `/workspaces/${workspace}`, { body: { name: 'again' } });
  const again = await stack.endpoint({ workspace });
  await again.receiver.waitFor(await publish('works'));
  expect((await stack.ok('GET', '/deliveries', again)).data).toHaveLength(1);
});

it('keeps payloads, headers and queries out of logs and errors when SQL fails', async () => {
  const receiver = await stack.receiver(({ body, response }) => response.writeHead(500).end(body));
  const endpoint = await stack.endpoint({ url: `${receiver.url}?key=LEAK1`, headers: { 'x-key': 'LEAK2' } });
  const trap = (table, condition) =>
    stack.sql(`alter table hookrail.${table} add constraint trap check (${condition})`);
  await trap('event_bodies', `data not like '%LEAK%'`);
  await trap('endpoints', `description <> 'LEAK4'`);

  const refused = await patch(endpoint, { description: 'LEAK4' });
  const eventId = await stack.publish(endpoint, { data: '"LEAK3"' });
  await until('the fault in the log', () => stack.output().includes('router cannot handle'));
  await stack.sql('alter table hookrail.event_bodies drop constraint trap');
  await stack.delivery(endpoint, eventId, 'RETRYING');

  expect(refused.status).toBe(500);
  expect(refused.text + stack.output()).not.toContain('LEAK');
  expect(await stack.dispatcher.metric('hookrail_sweep_rescues_total')).toBe(0);
});

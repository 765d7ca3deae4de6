import { afterEach, describe, expect, it } from 'vitest';
import { createKey, expectInvalid, expectProblem } from '../api/expectations.js';
import { letTimePass, lifecycle, tablesHolding } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { unique } from '../support/stack.js';
import { until } from '../support/until.js';

const stack = await sharedStack();
const { call, ok } = stack;
const { act, event, patch, read, resend } = lifecycle(stack);

describe('pausing all sending', () => {
  const setPaused = (paused: unknown) => call('PUT', '/sending', { body: { paused } });
  /** As if the present pause, and each hold within it, had begun two hours earlier. */
  const lengthenPause = () =>
    stack.sql(
      `update hookrail.sending set paused_since = paused_since - interval '2 h';
       update hookrail.endpoints set held_since = held_since - interval '2 h' where held_since is not null`,
    );
  afterEach(() => setPaused(false));

  it('holds everything, spends no attempt, and lets all go on resuming', async () => {
    const old = await stack.endpoint();
    await stack.delivery(old, await stack.publish(old), 'SUCCEEDED');
    const rescues = () => stack.dispatcher.metric('hookrail_sweep_rescues_total');
    const rescuesBefore = await rescues();

    expectInvalid(await setPaused('yes'), 'paused');
    const { body: sending } = await setPaused(true);
    expect(sending).toEqual({ paused: true, pausedSince: expect.any(String) });
    expect(await ok('PUT', '/sending', { body: sending })).toEqual(sending);
    expect(await ok('GET', '/overview')).toMatchObject({ sending });

    const added = await stack.endpoint({ ordered: true });
    await act(old, 'test');
    const [many, line] = await Promise.all([
      stack.publishMany(old, 1200),
      stack.publishMany(added, 3, { orderingKey: 'k' }),
    ]);
    await Promise.all([event(old, many.at(-1)!), event(added, line.at(-1)!)]);
    // Past the sweep's grace.
    await letTimePass(4500);
    expect([old.receiver.requests.length, added.receiver.requests.length]).toEqual([1, 0]);

    expect((await setPaused(false)).body).toEqual({ paused: false, pausedSince: null });
    const requests = await old.receiver.waitForCount(1202);
    expect(requests.filter(({ attempt }) => attempt !== 1)).toEqual([]);
    expect((await added.receiver.waitForCount(3)).map(({ eventId }) => eventId)).toEqual(line);
    expect(await rescues()).toBe(rescuesBefore);
  });

  it('counts toward neither the window nor disabling', async () => {
    const policy = { waits: ['200ms'], window: '1h', disableAfter: '1h' };
    const endpoint = await stack.endpoint({ policy, reply: 500 });
    const eventId = await stack.publish(endpoint);
    await endpoint.receiver.waitForCount(2);
    await setPaused(true);
    await stack.delivery(endpoint, eventId, 'RETRYING');
    // The two hours pass for the endpoint too.
    await lengthenPause();
    await stack.sql('update hookrail.open_deliveries set cycle_started_ms = cycle_started_ms - 7200000');
    await stack.sql('update hookrail.endpoint_health set failing_clock_ms = failing_clock_ms - 7200000');

    const { length } = endpoint.receiver.requests;
    await setPaused(false);
    await endpoint.receiver.waitForCount(length + 3);
    expect(await read(endpoint)).toMatchObject({ status: 'ACTIVE' });
    await ok('DELETE', `/endpoints/${endpoint.id}`, endpoint);
  });

  it('counts once the time in which an endpoint was paused too', async () => {
    const endpoint = await stack.endpoint();
    await patch(endpoint, { status: 'PAUSED' });
    await setPaused(true);
    await lengthenPause();
    await setPaused(false);
    await patch(endpoint, { status: 'ACTIVE' });

    const [{ held_ms }] = await stack.sql('select held_ms from hookrail.endpoints where id = $1', [
      endpoint.id,
    ]);
    expect(Number(held_ms)).toBeLessThan(3600_000);
  });
});

describe("erasing an event's bodies", () => {
  const erase = ({ workspace }: { workspace: string }, id: string, key?: string) =>
    call('DELETE', `/events/${id}/body`, { workspace, key });
  const rejection = (eventId: string) =>
    until('the rejection', async () => (await ok('GET', `/rejected-events?eventId=${eventId}`)).data[0]);

  it('leaves no copy, cancels what is unfinished, and keeps the rows', async () => {
    const marker = unique('personal');
    const done = await stack.endpoint({ reply: ({ response, body }) => void response.end(body) });
    const { workspace } = done;
    const failing = await stack.endpoint({
      workspace,
      ordered: true,
      reply: ({ response, body }) => void response.writeHead(body.includes(marker) ? 500 : 200).end(body),
    });
    const hanging = await stack.endpoint({ workspace, reply: 'never' });
    const paused = await stack.endpoint({ workspace });
    await patch(paused, { status: 'PAUSED' });

    const id = await stack.publish(done, { data: `"${marker}"`, orderingKey: 'k' });
    const next = await stack.publish(done, { data: '"kept"', orderingKey: 'k' });
    await stack.publish(done, { id, data: `"${marker} again"` });
    const rejected = await rejection(id);
    await stack.delivery(done, id, 'SUCCEEDED');
    await stack.delivery(failing, id, 'RETRYING');
    const open = await hanging.receiver.waitFor(id);
    expect(await tablesHolding(stack, marker)).toEqual([
      'event_bodies',
      'rejected_events',
      'response_bodies',
    ]);

    expect((await erase(done, id)).status).toBe(204);
    open.response.end(marker);
    await until(
      'the late answer',
      async () => (await stack.delivery(hanging, id, 'CANCELLED')).errorCode !== 'OUTCOME_UNKNOWN',
    );

    expect(await tablesHolding(stack, marker)).toEqual([]);
    expect(await event(done, id)).toMatchObject({ data: null, bodyExpired: true });
    const delivery = await stack.delivery(done, id, 'SUCCEEDED');
    expect(delivery).toMatchObject({
      requestBody: null,
      attempts: [{ responseStatus: 200, responseBody: null }],
    });
    await Promise.all([failing, paused].map((endpoint) => stack.delivery(endpoint, id, 'CANCELLED')));
    expectProblem(await resend(done, delivery), 409, 'WEBHOOK_DELIVERY_BODY_EXPIRED');
    expectProblem(
      await call('POST', `/rejected-events/${rejected.id}/replay`),
      409,
      'REJECTED_EVENT_BODY_EXPIRED',
    );
    expect((await stack.delivery(failing, next, 'SUCCEEDED')).responseBody).toContain('kept');
    expect((await erase(done, id)).status).toBe(204);
  });

  it('lets the operator alone erase an event that was only rejected', async () => {
    const to = { workspace: await stack.workspace() };
    const id = await stack.publish(to, { type: 'unheard.of' });
    await rejection(id);

    expectProblem(await erase(to, id, await createKey(stack, to.workspace)), 404, 'EVENT_NOT_FOUND');
    expect((await rejection(id)).body).not.toBeNull();
    expect((await erase(to, id)).status).toBe(204);
    expect((await rejection(id)).body).toBeNull();
  });
});

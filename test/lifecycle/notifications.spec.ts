import { describe, expect, it } from 'vitest';
import { lifecycle, untilAllFinished } from '../support/lifecycle.js';
import { notificationsAbout } from '../support/notifications.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';

const stack = await sharedStack({ dispatchers: 2 });
const { act } = lifecycle(stack);
const TIME = expect.stringMatching(/^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/);
const silent = { alerts: [], timeout: '60s' };

describe.concurrent('notifications', () => {
  it('tell once of failing and of recovering, though the policy wants no alerts', async () => {
    const endpoint = await stack.endpoint({
      policy: { ...silent, waits: ['50ms', '50ms'] },
      reply: ({ attempt, response }) => void response.writeHead(attempt < 3 ? 503 : 200).end('private'),
    });
    const eventId = await stack.publish(endpoint, { data: '{"card":"private"}' });
    const delivery = await stack.delivery(endpoint, eventId, 'SUCCEEDED');

    const [failing, ...rest] = await notificationsAbout(stack, endpoint, 2);
    const head = {
      id: expect.stringMatching(/^ntf_[\da-f]{32}$/),
      occurredAt: TIME,
      workspaceId: endpoint.workspace,
      endpointId: endpoint.id,
    };
    expect(failing).toEqual({
      ...head,
      type: 'endpoint.failing',
      data: {
        deliveryId: delivery.id,
        eventId,
        eventType: TYPE,
        errorCode: delivery.attempts.find(({ number }) => number === 1).errorCode,
        responseStatus: 503,
        failingSince: TIME,
      },
    });
    const data = { failingSince: failing.data.failingSince, endpointStatus: 'ACTIVE' };
    expect(rest).toEqual([{ ...head, type: 'endpoint.recovered', data }]);
  });

  it('tell of each exhausted delivery and of the disabling in order, and of no test', async () => {
    const policy = { ...silent, waits: [], disableOnGone: true };
    const endpoint = await stack.endpoint({ policy, reply: 500 });
    expect((await act(endpoint, 'test', { type: TYPE })).status).toBeLessThan(300);
    await untilAllFinished(stack, endpoint);
    const events = await stack.publishMany(endpoint, 20);
    await endpoint.receiver.waitForCount(21);
    await untilAllFinished(stack, endpoint);
    endpoint.receiver.reply = 410;
    events.push(await stack.publish(endpoint));

    const all = await notificationsAbout(stack, endpoint, 23);
    expect(all.map(({ type }) => type)).toEqual([
      'endpoint.failing',
      ...events.map(() => 'delivery.exhausted'),
      'endpoint.disabled',
    ]);
    expect(new Set(all.slice(1, -1).map(({ data }) => data.eventId))).toEqual(new Set(events));
    expect(new Set(all.map(({ id }) => id)).size).toBe(23);
    expect(all[1].data.attemptCount).toBe(1);
    expect(all.at(-1).data).toMatchObject({ responseStatus: 410, failingSince: all[0].data.failingSince });
  });
});

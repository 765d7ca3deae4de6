import pg from 'pg';
import { describe, expect, it } from 'vitest';
import { endOf, lifecycle, untilAllFinished } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { until } from '../support/until.js';

const stack = await sharedStack({ dispatchers: 2 });
const { act, patch, resend, event, untilEndpoint } = lifecycle(stack);

/** Publishes `a-0`, `b-0`, `a-1` and so on, and waits until they are routed. */
async function publishRounds(endpoint, keys: string[], from: number, to: number) {
  const publishing: Promise<string>[] = [];
  for (let round = from; round < to; round++) {
    for (const key of keys)
      publishing.push(stack.publish(endpoint, { id: `${key}-${round}`, orderingKey: key }));
  }
  await event(endpoint, (await Promise.all(publishing)).at(-1)!);
}

const roundsOf = (ids: string[], key: string) =>
  ids.filter((id) => id.startsWith(`${key}-`)).map((id) => Number(id.split('-')[1]));
const upTo = (count: number) => Array.from({ length: count }, (_, round) => round);
const eventIds = ({ receiver }) => receiver.requests.map(({ eventId }) => eventId);

describe.concurrent('an ordered endpoint', () => {
  it('gets each key one at a time and in order, through failures', async () => {
    const keys = upTo(20).map((key) => `k${key}`);
    const [open, accepted, overlaps] = [new Set(), [] as string[], [] as string[]];
    const endpoint = await stack.endpoint({
      ordered: true,
      policy: { waits: ['50ms'] },
      async reply({ eventId, attempt }) {
        const [key, round] = eventId.split('-');
        if (open.has(key)) overlaps.push(eventId);
        open.add(key);
        await new Promise((resolve) => setTimeout(resolve, Number(round) % 3));
        open.delete(key);
        if (attempt === 1 && Number(round) % 7 === 2) return 500;
        accepted.push(eventId);
        return 200;
      },
    });
    // In bursts, so that some are inserted just as their predecessors finish.
    for (let round = 0; round < 30; round += 3) await publishRounds(endpoint, keys, round, round + 3);

    await until('every event', () => accepted.length >= 600);
    for (const key of keys) expect(roundsOf(accepted, key)).toEqual(upTo(30));
    expect(overlaps).toEqual([]);
  });

  it('holds back only the key that is stuck, says so, and lets it go when order is turned off', async () => {
    const endpoint = await stack.endpoint({
      ordered: true,
      policy: { waits: ['1h'] },
      reply: ({ eventId }) => (eventId === 'stuck-0' ? 500 : 200),
    });
    await publishRounds(endpoint, ['stuck', 'free'], 0, 3);
    await endpoint.receiver.waitFor('free-2');
    await endpoint.receiver.waitFor(await stack.publish(endpoint));

    const head = await stack.delivery(endpoint, 'stuck-0', 'RETRYING');
    expect(head.waitingFor).toBeNull();
    expect(await stack.delivery(endpoint, 'stuck-2', 'PENDING')).toMatchObject({
      waitingFor: head.id,
      nextAttemptAt: null,
    });
    expect(roundsOf(eventIds(endpoint), 'stuck')).toEqual([0]);

    await patch(endpoint, { ordered: false });
    await Promise.all([endpoint.receiver.waitFor('stuck-1'), endpoint.receiver.waitFor('stuck-2')]);
  });

  it('moves on when a delivery runs out, and puts its resend at the tail', async () => {
    const gate = deferred();
    const endpoint = await stack.endpoint({
      ordered: true,
      policy: { waits: [] },
      reply: ({ eventId, attempt }) => (eventId === 'a-0' && attempt === 1 ? 500 : gate.promise),
    });
    await publishRounds(endpoint, ['a'], 0, 3);
    const failed = await stack.delivery(endpoint, 'a-0', 'FAILED');
    const second = await endpoint.receiver.waitFor('a-1');

    expect((await resend(endpoint, failed)).body.waitingFor).toBe(second.id);
    gate.resolve(200);
    await untilAllFinished(stack, endpoint);
    expect(eventIds(endpoint)).toEqual(['a-0', 'a-1', 'a-2', 'a-0']);
  });

  it('catches up in order after a disabling, with new events behind the missed ones', async () => {
    const keys = upTo(50).map((key) => `k${key}`);
    const endpoint = await stack.endpoint({
      ordered: true,
      status: 'PAUSED',
      reply: 410,
      policy: { disableOnGone: true },
    });
    await publishRounds(endpoint, keys, 0, 25);
    await patch(endpoint, { status: 'ACTIVE' });
    await untilEndpoint(endpoint, 'DISABLED_FAILING');
    await publishRounds(endpoint, keys, 25, 50);
    await untilAllFinished(stack, endpoint);

    endpoint.receiver.requests.length = 0;
    endpoint.receiver.reply = 200;
    const { job } = (await act(endpoint, 'enable', { catchUp: true })).body;
    await publishRounds(endpoint, [...keys, 'fresh'], 50, 53);

    expect((await endOf(stack, endpoint, job)).counts).toMatchObject({ recovered: 1250, replayed: 1250 });
    await untilAllFinished(stack, endpoint);
    for (const key of keys) expect(roundsOf(eventIds(endpoint), key)).toEqual(upTo(53));
    expect(roundsOf(eventIds(endpoint), 'fresh')).toEqual([50, 51, 52]);
  });

  it('lets new events go once a catch-up is cancelled', async () => {
    const endpoint = await stack.endpoint({ ordered: true });
    const { job } = (await act(endpoint, 'enable', { catchUp: true })).body;
    await stack.ok('POST', `/jobs/${job.id}/cancel`, endpoint);
    await publishRounds(endpoint, ['a'], 0, 2);
    await endpoint.receiver.waitFor('a-1');
    expect(eventIds(endpoint)).toEqual(['a-0', 'a-1']);
  });
});

it("records other endpoints' outcomes while an ordered one's lock is held", async () => {
  const gate = deferred();
  const ordered = await stack.endpoint({ ordered: true, reply: () => gate.promise });
  // Endpoints are dealt to the two partitions in turn, so one of these shares its sender.
  const others = [await stack.endpoint(), await stack.endpoint()];
  await publishRounds(ordered, ['a'], 0, 1);
  await ordered.receiver.waitFor('a-0');

  const holder = new pg.Client(stack.env.DATABASE_URL);
  await holder.connect();
  await holder.query(
    `begin; select from hookrail.endpoint_health where endpoint_id = '${ordered.id}' for update`,
  );
  gate.resolve(200);
  for (const other of others) await stack.delivery(other, await stack.publish(other), 'SUCCEEDED');
  await holder.end();
  await stack.delivery(ordered, 'a-0', 'SUCCEEDED');
});

function deferred() {
  let resolve;
  const promise = new Promise((settle) => (resolve = settle));
  return { promise, resolve };
}

import { afterAll, describe, expect, it } from 'vitest';
import { letTimePass, lifecycle } from '../support/lifecycle.js';
import { startMailbox } from '../support/mailbox.js';
import { sharedStack } from '../support/shared-stack.js';
import { unique } from '../support/stack.js';
import { until } from '../support/until.js';

const mailbox = await startMailbox();
afterAll(() => mailbox.stop());
const stack = await sharedStack({ dispatchers: 2, settings: { SMTP_URL: mailbox.url } });
const { read, untilEndpoint, act, resend, event } = lifecycle(stack);

/** An endpoint under a built-in policy, with only its times made short. */
async function endpointUnder(name, times, reply: any = 500) {
  const policy = { ...(await stack.ok('GET', `/policies/${name}`)), ...times };
  const owner = `${unique('owner')}@example.test`;
  const workspace = await stack.workspace({ policy, members: [{ email: owner, role: 'OWNER' }] });
  const endpoint = await stack.endpoint({ workspace, reply });
  const queued = () =>
    stack.sql('select kind, deliveries from hookrail.alerts where endpoint_id = $1', [endpoint.id]);
  return {
    ...endpoint,
    queued,
    /** Its mails, once no more are due. */
    async mails() {
      const due = 'select from hookrail.alerts where endpoint_id = $1 and due_at < now() + $2';
      await until(
        'its mail to go',
        async () => (await stack.sql(due, [endpoint.id, '1 minute'])).length === 0,
      );
      return mailbox.mails.filter(({ to }) => to.includes(owner));
    },
  };
}

describe.concurrent('standard', () => {
  it('makes 8 attempts, mails once when they run out, and starts the waits again on a resend', async () => {
    const endpoint = await endpointUnder('standard', { waits: Array(7).fill('30ms') });
    const eventId = await stack.publish(endpoint);
    const failed = await stack.delivery(endpoint, eventId, 'FAILED');
    expect(failed.attemptCount).toBe(8);
    expect(await endpoint.mails()).toMatchObject([{ text: expect.stringContaining('answered 500') }]);

    expect((await resend(endpoint, failed)).status).toBe(202);
    const { attempts } = await stack.delivery(endpoint, eventId, 'FAILED');
    const numbers = Array.from({ length: 16 }, (_, index) => index + 1);
    expect(attempts.map(({ number }) => number)).toEqual(numbers);
    expect(endpoint.receiver.requests.map(({ attempt }) => attempt)).toEqual(numbers);
    expect(await endpoint.queued()).toEqual([{ kind: 'exhausted', deliveries: 1 }]);
    expect(await read(endpoint)).toMatchObject({ status: 'ACTIVE', failingSince: expect.any(String) });

    endpoint.receiver.reply = 200;
    await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');
    expect((await read(endpoint)).failingSince).toBeNull();
  });

  it('sums up 200 exhaustions after the first mail', async () => {
    const endpoint = await endpointUnder('standard', { waits: [] });
    await stack.publishMany(endpoint, 200);

    await until('all to be counted', async () =>
      (await endpoint.queued()).some(({ deliveries }) => deliveries === 199),
    );
    expect(await endpoint.mails()).toHaveLength(1);
  });

  it('disables on a 410 only where asked to', async () => {
    const usual = await endpointUnder('standard', {}, 410);
    const strict = await endpointUnder('standard', { disableOnGone: true }, 410);
    await stack.delivery(usual, await stack.publish(usual), 'RETRYING');
    await stack.delivery(strict, await stack.publish(strict), 'CANCELLED');

    expect([(await read(usual)).status, (await read(strict)).status]).toEqual(['ACTIVE', 'DISABLED_FAILING']);
  });
});

describe.concurrent('rapid', () => {
  it('mails at the first failure, disables after its period, cancels, mails again, and can be enabled', async () => {
    const endpoint = await endpointUnder('rapid', {
      waits: ['100ms', '300ms'],
      window: '1m',
      disableAfter: '3s',
    });
    const eventIds = await stack.publishMany(endpoint, 3);
    await untilEndpoint(endpoint, 'DISABLED_FAILING');
    for (const id of eventIds) await stack.delivery(endpoint, id, 'CANCELLED');
    const mails = await endpoint.mails();
    expect(mails).toHaveLength(2);
    expect(mails[1].text).toContain(endpoint.receiver.url);

    const missed = await event(endpoint, await stack.publish(endpoint));
    expect(missed).toMatchObject({
      deliveries: [],
      skipped: [{ endpointId: endpoint.id, reason: 'ENDPOINT_DISABLED' }],
    });

    const { failingSince } = await read(endpoint);
    const sentBefore = endpoint.receiver.requests.length;
    expect((await act(endpoint, 'enable')).body).toMatchObject({ status: 'ACTIVE', failingSince });
    endpoint.receiver.reply = ({ attempt }) => (attempt === 1 ? 500 : 200);
    const next = await stack.publish(endpoint);
    await stack.delivery(endpoint, next, 'SUCCEEDED');
    expect(await read(endpoint)).toMatchObject({ status: 'ACTIVE', failingSince: null });
    expect(endpoint.receiver.requests.slice(sentBefore).map(({ eventId }) => eventId)).toEqual([next, next]);
  });

  it('opens a new window on a resend, and keeps the history', async () => {
    const endpoint = await endpointUnder('rapid', { waits: ['200ms'], window: '2s' });
    const eventId = await stack.publish(endpoint);
    const first = await stack.delivery(endpoint, eventId, 'FAILED');
    await resend(endpoint, first);

    const second = await stack.delivery(endpoint, eventId, 'FAILED');
    expect(second.attempts.slice(0, first.attemptCount)).toEqual(first.attempts);
    expect(second.attemptCount - first.attemptCount).toBeGreaterThan(2);
  });

  it('spends no attempt and no time while the workspace is suspended', async () => {
    const endpoint = await endpointUnder('rapid', { waits: ['1s'], window: '4s', disableAfter: '4s' });
    const setStatus = (status) =>
      stack.ok('PATCH', `/workspaces/${endpoint.workspace}`, { body: { status } });
    const waiting = await stack.publish(endpoint);
    await stack.delivery(endpoint, waiting, 'RETRYING');
    await setStatus('SUSPENDED');
    const suspendedAt = Date.now();
    const fresh = await stack.publish(endpoint);
    await stack.delivery(endpoint, fresh, 'PENDING');
    await letTimePass(5000);
    expect(endpoint.receiver.requests.filter(({ at }) => at > suspendedAt + 1000)).toEqual([]);

    // One more failure would end the delivery and disable the endpoint, had that time counted.
    const failed = new Set();
    endpoint.receiver.reply = ({ id }) => (failed.has(id) ? 200 : (failed.add(id), 500));
    await setStatus('ACTIVE');
    for (const id of [waiting, fresh]) await stack.delivery(endpoint, id, 'SUCCEEDED');
    expect((await read(endpoint)).status).toBe('ACTIVE');
  });

  it('mails once for 500 failures at once, and once for an endpoint that flaps', async () => {
    let answers = 0;
    const flooded = await endpointUnder('rapid', { waits: ['1h'] });
    const flapping = await endpointUnder('rapid', { waits: [] }, () => (answers++ % 2 ? 200 : 500));
    const ids = await stack.publishMany(flooded, 500);
    for (let round = 0; round < 6; round++) {
      await stack.delivery(flapping, await stack.publish(flapping), round % 2 ? 'SUCCEEDED' : 'FAILED');
    }
    await stack.delivery(flooded, ids.at(-1)!, 'RETRYING');

    expect(await flooded.mails()).toHaveLength(1);
    expect(await flapping.mails()).toHaveLength(1);
  });

  it('never disables for one failure and then silence, or for failing tests', async () => {
    const endpoint = await endpointUnder('rapid', { waits: [], disableAfter: '200ms' });
    const sendTest = async () =>
      stack.delivery(endpoint, (await act(endpoint, 'test')).body.eventId, 'FAILED');
    await sendTest();
    expect([(await read(endpoint)).failingSince, await endpoint.mails()]).toEqual([null, []]);

    await stack.delivery(endpoint, await stack.publish(endpoint), 'FAILED');
    await letTimePass(500);
    await sendTest();
    expect((await read(endpoint)).status).toBe('ACTIVE');
  });
});

describe.concurrent('patient', () => {
  const short = { waits: Array(6).fill('100ms') };

  it('disables, with one mail, when a delivery runs out of its 7 attempts and nothing has succeeded', async () => {
    const endpoint = await endpointUnder('patient', short);
    const failed = await stack.delivery(endpoint, await stack.publish(endpoint), 'FAILED');

    expect(failed.attemptCount).toBe(7);
    expect((await read(endpoint)).status).toBe('DISABLED_FAILING');
    expect(await endpoint.mails()).toHaveLength(1);
    expect((await resend(endpoint, failed)).body.code).toBe('WEBHOOK_ENDPOINT_NOT_ACTIVE');
  });

  it('stays active if another delivery has succeeded since, and allows 5 resends of one attempt each', async () => {
    const endpoint = await endpointUnder('patient', short, ({ eventId }) =>
      eventId === 'doomed' ? 500 : 200,
    );
    await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');
    await Promise.all([stack.publish(endpoint, { id: 'doomed' }), stack.publish(endpoint)]);
    const delivery = await stack.delivery(endpoint, 'doomed', 'FAILED');

    // Callers race for each resend, for as long as any is granted.
    const codes: string[] = [];
    async function keepResending() {
      for (let code; code !== 'WEBHOOK_RESEND_LIMIT_REACHED'; codes.push(code)) {
        code = (await resend(endpoint, delivery)).body.code ?? 'granted';
        expect(code).toMatch(/granted|IN_PROGRESS|LIMIT_REACHED/);
      }
    }
    await Promise.all(Array.from({ length: 4 }, keepResending));

    expect(codes.filter((code) => code === 'granted')).toHaveLength(5);
    expect(await stack.delivery(endpoint, 'doomed', 'FAILED')).toMatchObject({
      attemptCount: 12,
      resendCount: 5,
    });
    expect([(await read(endpoint)).status, await endpoint.mails()]).toEqual(['ACTIVE', []]);
  });
});

it('keeps mail through an SMTP outage, with no credential or query in it', async () => {
  await mailbox.stop();
  const endpoint = await endpointUnder('rapid', { waits: ['1h'] });
  const url = `${endpoint.receiver.url.replace('//', '//user:MARK1@')}?token=MARK2`;
  await stack.ok('PATCH', `/endpoints/${endpoint.id}`, {
    ...endpoint,
    body: { url, headers: { 'x-key': 'MARK3' } },
  });
  await stack.delivery(endpoint, await stack.publish(endpoint, { data: '"MARK4"' }), 'RETRYING');
  await mailbox.start();

  const mails = await endpoint.mails();
  expect(mails).toHaveLength(1);
  expect(JSON.stringify(mails) + stack.output()).not.toMatch(/MARK\d/);
});

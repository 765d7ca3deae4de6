import { verify as verifyAsGitHub } from '@octokit/webhooks-methods';
import Stripe from 'stripe';
import { Webhook } from 'svix';
import { expect, it } from 'vitest';
import { expectProblem } from '../api/expectations.js';
import { hold, holdWorkspace } from '../api/held-locks.js';
import { endOf, letTimePass, lifecycle } from '../support/lifecycle.js';
import type { Received } from '../support/receiver.js';
import { sharedStack } from '../support/shared-stack.js';

const stack = await sharedStack();
const { call, ok } = stack;
const { act, event, patch, resend } = lifecycle(stack);

const data = '{ "id": "evt_1", "object": "event", "amount": 10.50, "name": "Zoë" }';
const secret = 'whsec_MfKQ9r8GKYqrTwjUPD8ILPZIo2LaLaSw';
const putProfile = (name: string, body: object) => call('PUT', `/signature-profiles/${name}`, { body });
await putProfile('stripe', {
  header: 'Stripe-Signature',
  signed: '{timestamp}.{body}',
  value: 't={timestamp},v1={signature}',
});
await putProfile('github', { header: 'x-hub-signature-256', value: 'sha256={signature}' });

type Endpoint = Awaited<ReturnType<typeof stack.endpoint>>;
const deliver = async (to: Endpoint) => to.receiver.waitFor(await stack.publish(to, { data }));
const asStripe = ({ body, headers }: Received, key: string) =>
  Stripe.webhooks.constructEvent(body, headers['stripe-signature']!, key);
const asGitHub = ({ body, headers }: Received, key: string) =>
  verifyAsGitHub(key, body.toString(), headers['x-hub-signature-256']!);

it("passes Stripe's library, with either secret during an overlap", async () => {
  const endpoint = await stack.endpoint({ secret, format: 'raw', signatureProfile: 'stripe' });
  const request = await deliver(endpoint);
  expect(request.body.toString()).toBe(data);
  expect(asStripe(request, secret)).toMatchObject({ id: 'evt_1' });
  expect(() => asStripe(request, `${secret}x`)).toThrow(/No signatures found/);

  const { body: rotated } = await act(endpoint, 'regenerate-secret', { overlap: '1h' });
  const later = await deliver(endpoint);
  for (const key of [secret, rotated.secret]) expect(asStripe(later, key)).toMatchObject({ id: 'evt_1' });
});

it("passes GitHub's library, with the old secret until an overlap ends", async () => {
  const plain = "It's a Secret to Everybody";
  const endpoint = await stack.endpoint({ secret: plain, format: 'raw', signatureProfile: 'github' });
  expect(await asGitHub(await deliver(endpoint), plain)).toBe(true);
  await act(endpoint, 'regenerate-secret', { overlap: '1h' });
  expect(await asGitHub(await deliver(endpoint), plain)).toBe(true);
  const { body: rotated } = await act(endpoint, 'regenerate-secret');
  const request = await deliver(endpoint);
  expect([await asGitHub(request, plain), await asGitHub(request, rotated.secret)]).toEqual([false, true]);
});

it.each(['envelope', 'raw'])("passes Svix's library with no profile, as %s", async (format) => {
  const { body, headers } = await deliver(await stack.endpoint({ secret, format }));
  expect(() => new Webhook(secret).verify(body, headers)).not.toThrow();
  expect(() => new Webhook(secret).verify(`${body.toString()} `, headers)).toThrow();
});

it('logs the text that was sent, whatever the format is now', async () => {
  const endpoint = await stack.endpoint({ format: 'raw', policy: { waits: [] } });
  const raw = await deliver(endpoint);
  endpoint.receiver.reply = 500;
  const failed = await deliver(endpoint);
  await patch(endpoint, { format: 'envelope' });
  endpoint.receiver.reply = 200;
  const wrapped = await deliver(endpoint);
  const logged = async ({ eventId }: Received, status: string) =>
    (await stack.delivery(endpoint, eventId, status)).requestBody;
  expect([await logged(raw, 'SUCCEEDED'), await logged(failed, 'FAILED')]).toEqual([data, data]);

  await patch(endpoint, { format: 'raw' });
  expect(await logged(wrapped, 'SUCCEEDED')).toBe(wrapped.body.toString());
  await resend(endpoint, wrapped);
  expect((await endpoint.receiver.waitFor(wrapped.eventId, 2)).body.toString()).toBe(data);
  expect(await logged(wrapped, 'SUCCEEDED')).toBe(data);
});

it('tests a raw endpoint only once that is confirmed', async () => {
  const endpoint = await stack.endpoint({ format: 'raw' });
  expectProblem(await act(endpoint, 'test'), 400, 'VALIDATION_FAILED');
  expect((await act(endpoint, 'test', { confirm: true })).body.requestBody).toBe('{"amount":1}');
  const [request] = await endpoint.receiver.waitForCount(1);
  expect([request!.body.toString(), request!.headers['webhook-test']]).toEqual(['{"amount":1}', 'true']);
});

it('passes a changed profile on to senders, and deletes it only once it is unused', async () => {
  await putProfile('own', { header: 'x-first' });
  const endpoint = await stack.endpoint({ signatureProfile: 'own', headers: { 'X-Second': 'custom' } });
  expect((await deliver(endpoint)).headers['x-first']).toMatch(/^[\da-f]{64}$/);
  expectProblem(await putProfile('own', { header: 'x-second' }), 409, 'SIGNATURE_PROFILE_IN_USE');
  await putProfile('own', { header: 'x-third', hash: 'sha1' });
  await letTimePass(1000);
  const { headers } = await deliver(endpoint);
  expect([headers['x-first'], headers['x-second'], headers['x-third']?.length]).toEqual([
    undefined,
    'custom',
    40,
  ]);

  expect((await ok('GET', '/signature-profiles')).data[0]).toMatchObject({ name: 'own', hash: 'sha1' });
  expectProblem(await call('DELETE', '/signature-profiles/own'), 409, 'SIGNATURE_PROFILE_IN_USE');
  await ok('DELETE', `/endpoints/${endpoint.id}`, endpoint);
  await ok('DELETE', '/signature-profiles/own');
});

it('refuses reserved headers, unknown profiles, and a custom header that a profile sends', async () => {
  for (const header of ['Webhook-Signature', 'content-type', 'authorization', 'a b']) {
    expectProblem(await putProfile('bad', { header }), 400, 'WEBHOOK_HEADER_INVALID');
  }
  const headers = { 'stripe-signature': 'x' };
  await expect(stack.endpoint({ headers, signatureProfile: 'stripe' })).rejects.toThrow(/HEADER_INVALID/);
  const endpoint = await stack.endpoint({ headers });
  expectProblem(await patch(endpoint, { signatureProfile: 'stripe' }), 400, 'WEBHOOK_HEADER_INVALID');
  expectProblem(await patch(endpoint, { signatureProfile: 'none' }), 400, 'VALIDATION_FAILED');
});

it('sends nothing that occurred before deliverFrom, by a replay either', async () => {
  const endpoint = await stack.endpoint({ deliverFrom: '2020-01-01T09:00:00-03:00' });
  const publishAt = (occurredAt: string) => stack.publish(endpoint, { occurredAt });
  await publishAt('2020-01-01T11:00:00Z');
  const justBefore = await publishAt('2020-01-01T11:59:59.999Z');
  const onTime = await publishAt('2020-01-01T12:00:00Z');
  await stack.delivery(endpoint, onTime, 'SUCCEEDED');
  expect((await event(endpoint, justBefore)).skipped).toMatchObject([{ reason: 'BEFORE_DELIVER_FROM' }]);

  const changed = await patch(endpoint, { deliverFrom: '2020-01-01T11:30:00Z' });
  expect(changed.body.deliverFrom).toBe('2020-01-01T11:30:00.000Z');
  await endOf(stack, endpoint, (await act(endpoint, 'replay', { since: '2020-01-01T00:00:00Z' })).body);
  const { data: deliveries } = await ok('GET', '/deliveries', endpoint);
  expect(deliveries.map(({ eventId }: Received) => eventId).sort()).toEqual([justBefore, onTime].sort());
});

it.each(['POST', 'PATCH'])(
  'refuses a custom header that a profile takes while the %s is checked',
  async (method) => {
    const name = method.toLowerCase();
    await putProfile(name, { header: 'x-first' });
    const { id, workspace, receiver } = await stack.endpoint();
    const held = await holdWorkspace(stack, workspace);
    const health = await hold(
      stack,
      'select from hookrail.endpoint_health where endpoint_id = $1 for update',
      [id],
    );
    const body = { url: receiver.url, signatureProfile: name, headers: { 'x-second': 'custom' } };
    const saving = call(method, method === 'POST' ? '/endpoints' : `/endpoints/${id}`, { workspace, body });
    await held.waitForRequest();

    expect((await putProfile(name, { header: 'x-second' })).status).toBe(200);
    await Promise.all([held.release(), health.release()]);

    expectProblem(await saving, 400, 'WEBHOOK_HEADER_INVALID');
  },
);

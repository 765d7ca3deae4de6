import { expect, it } from 'vitest';
import type { Received } from '../support/receiver.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';
import { expectAccessible, sharedBrowser } from './browser.js';

const stack = await sharedStack();
const { openPortal, newPage } = await sharedBrowser(stack);

const DATA = '{"amount":10.50,"ledger":12345678901234567890,"paid":true}';
const EVENT_ID = 'pay/81 %2F?#.paid';
const refuse = ({ response }: Received) =>
  void response.writeHead(503, { 'content-type': 'application/json' }).end('{"retryIn":1.50}');

await stack.ok('PUT', `/event-types/${TYPE}`, {
  body: `{"description":"A payment was paid","example":${DATA}}`,
});
const workspace = await stack.workspace({ name: 'Acme Store', policy: { waits: ['100ms', '1h'] } });
const healthy = await stack.endpoint({ workspace, description: 'Order fulfilment' });
const failing = await stack.endpoint({ workspace, reply: refuse, ordered: true, eventTypes: ['payment.*'] });
await stack.endpoint({ workspace, filter: { amount: { $gt: 100 } }, status: 'PAUSED' });
await stack.publish(healthy, { id: EVENT_ID, orderingKey: 'pay_81', data: DATA });
await stack.publish(healthy, { id: 'second', orderingKey: 'pay_81' });
await failing.receiver.waitFor(EVENT_ID, 2);
const retrying = await stack.delivery(failing, EVENT_ID, 'RETRYING');
const delivered = await stack.delivery(healthy, EVENT_ID, 'SUCCEEDED');

it(
  'shows numbers as they were sent, on pages where axe-core finds no serious fault',
  { timeout: 300_000 },
  async () => {
    const page = await openPortal(workspace);
    const open = (name: string) => page.getByRole('link', { name }).first().click();
    const code = (name: string) => page.locator(`pre[aria-label="${name}"]`).first().innerText();
    const exact = /"amount": 10\.50,\s+"ledger": 12345678901234567890,/;

    await page.getByText('Failing').waitFor();
    await expectAccessible(page, 'endpoints');

    await open(failing.receiver.url);
    await page.locator('.recharts-surface').nth(1).waitFor();
    await expectAccessible(page, 'endpoint');

    await page.getByRole('cell', { name: 'Waiting its turn' }).click();
    await open('View that delivery');
    await page.getByText('Attempt 2').waitFor();
    await page.getByText('Next attempt').waitFor();
    expect(page.url()).toContain(retrying.id);
    expect(await code('Body as sent')).toMatch(exact);
    expect(await code('Response body')).toContain('1.50');
    await expectAccessible(page, 'delivery');
    await page.getByRole('region', { name: 'Request' }).getByText('Raw').click();
    expect(await code('Body as sent')).toBe(failing.receiver.requests[0]!.body.toString());

    await open('Events');
    await page.getByRole('cell', { name: 'second' }).waitFor();
    await expectAccessible(page, 'events');
    await page.getByRole('textbox', { name: 'Event ID' }).fill(EVENT_ID);
    await page.keyboard.press('Enter');
    await page.getByText('did not match the endpoint’s filter').waitFor();
    expect(await code('As published')).toMatch(exact);
    await expectAccessible(page, 'event');

    await open('Catalog');
    await page.getByText('A payment was paid').click();
    expect(await code('Example')).toMatch(exact);
    await expectAccessible(page, 'catalog');

    await open('Deliveries');
    await page.getByRole('row').nth(4).waitFor();
    await expectAccessible(page, 'deliveries');
  },
);

it('keeps filters in the address, and explains an event that is not in the log', async () => {
  const page = await openPortal(workspace, { path: 'deliveries' });
  await page.getByLabel('Status').selectOption('SUCCEEDED');
  await page.getByRole('searchbox').fill('second');
  await page.waitForURL(/status=SUCCEEDED&eventId=second/);
  await page.reload();
  await page.getByRole('cell', { name: 'Succeeded' }).waitFor();
  expect(await page.getByRole('row').count()).toBe(2);

  await page.getByRole('searchbox').fill('unheard-of');
  await page.getByRole('link', { name: 'Why did I not get this event?' }).click();
  await page.getByText('No event has this ID').waitFor();
  await page.goBack();
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await page.getByRole('row').nth(4).waitFor();
  expect(await page.getByRole('searchbox').inputValue()).toBe('');
});

it('finds nothing for an impossible id, and empties the filter fields along with the address', async () => {
  const page = await openPortal(workspace, { path: 'deliveries', timezoneId: 'UTC' });
  const fields = [page.getByLabel('Search by event ID'), page.getByLabel('From', { exact: true })] as const;
  await page.getByRole('button', { name: 'More filters' }).click();
  await fields[0].fill('ação');
  await fields[1].fill('2027-01-02T10:00');
  await page.waitForURL(/eventId=.*since=2027-01-02T10/);
  await page.getByText('No deliveries match').waitFor();

  await page.getByRole('link', { name: 'Deliveries' }).click();
  await page.getByRole('row').nth(4).waitFor();
  expect(await Promise.all(fields.map((field) => field.inputValue()))).toEqual(['', '']);
});

it('offers a read-only session no actions', async () => {
  const page = await openPortal(workspace, { scopes: ['webhooks:read'] });
  for (const [path, landmark] of [
    ['endpoints', 'Order fulfilment'],
    [`endpoints/${failing.id}/edit`, 'Configuration'],
    [`deliveries/${delivered.id}`, 'Attempt 1'],
  ] as const) {
    await page.goto(path);
    await page.getByText(landmark).waitFor();
    const controls = await page
      .locator('main :is(a, button)')
      .evaluateAll((all) => all.map((one) => one.ariaLabel ?? one.textContent));
    expect(controls.filter((name) => /Add|Edit|Send|Resend|More actions|Save/.test(name))).toEqual([]);
  }
});

it("polls the log without moving the reader's rows", async () => {
  const endpoint = await stack.endpoint();
  for (const id of await stack.publishMany(endpoint, 30)) await stack.delivery(endpoint, id, 'SUCCEEDED');
  const page = await openPortal(endpoint.workspace, { path: 'deliveries' });
  const links = page.getByRole('table').getByRole('link');
  await page.getByRole('cell', { name: endpoint.receiver.url }).first().waitFor();
  await links.nth(20).focus();
  const place = async () => [await links.allInnerTexts(), await page.locator(':focus').boundingBox()];
  const before = await place();

  const newer = await stack.publish(endpoint);
  await page.getByRole('button', { name: 'Show new deliveries' }).waitFor();
  expect(await place()).toEqual(before);

  await page.getByRole('button', { name: 'Show new deliveries' }).click();
  await links.first().getByText(newer).waitFor();
  await page.getByRole('button', { name: 'Older' }).click();
  await links.nth(6).waitFor({ state: 'detached' });
  expect(await links.count()).toBe(6);
});

it('lays out only the start of a 1 MiB body, and all of it on request', async () => {
  const endpoint = await stack.endpoint();
  const eventId = await stack.publish(endpoint, { data: `[${'{"a":1.50},'.repeat(95_000)}"THE END"]` });
  const { id, requestBody } = await stack.delivery(endpoint, eventId, 'SUCCEEDED');
  const page = await openPortal(endpoint.workspace, { path: `deliveries/${id}` });
  const body = page.locator('pre[aria-label="Body as sent"]');

  expect((await body.textContent())!.length).toBeLessThan(25_000);
  await page.getByRole('button', { name: 'Show all' }).click();
  await body.getByText('THE END').waitFor({ state: 'attached' });
  expect((await body.textContent()) === requestBody).toBe(true);
  expect(await page.locator('*').count()).toBeLessThan(1000);
});

it('explains an expired body, an API that is away, and the end of the session', async () => {
  const api = await stack.start(['api'], { HOOKRAIL_BODY_RETENTION: '1s' });
  await api.ready();
  const endpoint = await stack.endpoint();
  const eventId = await stack.publish(endpoint);
  const { id } = await stack.delivery(endpoint, eventId, 'SUCCEEDED');
  const sessions = `/workspaces/${endpoint.workspace}/portal-sessions`;
  const session = await stack.ok('POST', sessions, { body: { scopes: ['webhooks:manage'] } });
  const page = await newPage();
  await page.goto(`${api.url}/portal/deliveries/${id}${new URL(session.url).hash}`);
  await page.getByText('The body has expired', { exact: true }).waitFor();
  expect(await page.getByRole('button', { name: 'Resend' }).count()).toBe(0);

  await page.context().setOffline(true);
  await page.getByRole('link', { name: 'Catalog' }).click();
  await page.getByText('The server cannot be reached').waitFor();
  await page.context().setOffline(false);
  await page.getByRole('button', { name: 'Try again' }).click();
  await page.getByText('A payment was paid').waitFor();

  await page.getByRole('link', { name: 'Events' }).click();
  await stack.ok('DELETE', `${sessions}/${session.id}`);
  // As on coming back to the tab, which spares the wait for a poll.
  await page.evaluate(`dispatchEvent(new Event('visibilitychange'))`);
  await page.getByText('Your session has ended').waitFor();
  await expectAccessible(page, 'session-ended');
});

it('loads the first page with under 250 kB of compressed script', async () => {
  const page = await openPortal(workspace);
  await page.getByText('Order fulfilment').waitFor();
  const bytes = await page.evaluate<number>(`performance.getEntriesByType('resource')
    .filter(({ name }) => name.endsWith('.js')).reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)`);
  expect(bytes).toBeGreaterThan(0);
  expect(bytes).toBeLessThan(250_000);
});

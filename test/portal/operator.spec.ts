import type { BrowserContextOptions, Page } from 'playwright-core';
import { expect, it } from 'vitest';
import { createOperatorKey } from '../api/expectations.js';
import { sharedStack } from '../support/shared-stack.js';
import { expectAccessible, sharedBrowser } from './browser.js';

const stack = await sharedStack();
const { newPage } = await sharedBrowser(stack);
const MARKUP = '<img src=x onerror=alert(1)>';

async function signIn(path: string, options?: BrowserContextOptions, key = stack.env.HOOKRAIL_OPERATOR_KEY) {
  const page = await newPage(options);
  await page.goto(`./operator${path}`);
  await page.locator('input[type=password]').fill(key);
  await page.keyboard.press('Enter');
  return page;
}

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const row = (page: Page, hasText: string) => page.getByRole('row').filter({ hasText });

it('explains each empty page, in the language of the browser', async () => {
  const page = await signIn('', { locale: 'pt-BR' });
  await page.getByText('Nenhuma tentativa neste período').waitFor();
  await page.getByText('Nenhuma falha').waitFor();
  await expectAccessible(page, 'operator-empty');
  await page.getByRole('link', { name: 'Workspaces' }).click();
  await page.getByText('Nenhum workspace ainda').waitFor();
  await page.getByRole('link', { name: 'Rejeitados' }).click();
  await page.getByText('Nada foi rejeitado').waitFor();
});

it('shows traffic and the ladder, and opens the worst endpoint in its workspace', async () => {
  const workspace = await stack.workspace({ name: `Acme ${MARKUP}`, policy: { waits: ['90m'] } });
  const dead = await stack.endpoint({ workspace, reply: 500 });
  await stack.endpoint({ workspace });
  await stack.publishMany(dead, 3);
  await stack.sql(
    `insert into hookrail.system_ticks
     select date_trunc('minute', now()) - n * interval '10 s', 400 + 150 * sin(n / 30.0), n % 40, 0, 30000 + n % 70 * 99
     from generate_series(12, 360) n`,
  );

  const page = await signIn('');
  await page.locator('.ladder > div', { hasText: /^1h3$/ }).waitFor();
  await page.locator('.stages > div', { hasText: /^Retrying.*3$/ }).waitFor();
  await page
    .getByRole('region', { name: 'Attempts per minute' })
    .locator('svg path')
    .first()
    .waitFor({ state: 'attached' });
  await row(page, dead.receiver.url).waitFor();
  await expectAccessible(page, 'operator-overview');

  await page.getByText('24 hours').click();
  await page.waitForURL('**/operator?span=24h');
  await page.reload();
  await page.getByRole('heading', { name: 'Attempts per 15 minutes' }).waitFor();

  await page.getByRole('link', { name: 'See all' }).click();
  await page.getByRole('heading', { name: 'Worst endpoints', level: 1 }).waitFor();
  await row(page, MARKUP).getByText('Failing').waitFor();
  await expectAccessible(page, 'operator-endpoints');

  const [tab] = await Promise.all([
    page.context().waitForEvent('page'),
    page.getByRole('link', { name: dead.receiver.url }).press('Enter'),
  ]);
  await tab.waitForURL(`**/portal/endpoints/${dead.id}`);
  await tab.getByRole('banner').getByText(MARKUP).waitFor();
  expect(await tab.evaluate('JSON.stringify(sessionStorage)')).not.toContain(stack.env.HOOKRAIL_OPERATOR_KEY);
  await page.reload();
  await row(page, MARKUP).waitFor();
});

it('finds a workspace, and suspends and resumes it by keyboard', async () => {
  const id = 'shop/1?%';
  const path = `/workspaces/${encodeURIComponent(id)}`;
  await stack.ok('PUT', path, { body: { name: 'Corner Shop' } });
  const other = await stack.workspace();

  const page = await signIn('/workspaces');
  await row(page, other).waitFor();
  await button(page, 'Suspend Corner Shop').press('Enter');
  await page.getByRole('dialog').getByRole('button', { name: 'Suspend' }).press('Enter');
  await row(page, 'Corner Shop').getByText('Suspended').waitFor();
  expect((await stack.ok('GET', path)).status).toBe('SUSPENDED');
  await page.getByRole('dialog').waitFor({ state: 'detached' });
  await expectAccessible(page, 'operator-workspaces');

  await page.getByRole('searchbox').fill('no such id');
  await page.getByText('No workspace matches').waitFor();
  await page.getByRole('searchbox').fill('shop/');
  await button(page, 'Resume Corner Shop').press('Enter');
  await row(page, 'Corner Shop').getByText('Active').waitFor();
  expect(await row(page, other).count()).toBe(0);
  expect((await stack.ok('GET', path)).status).toBe('ACTIVE');

  await page.goto(`./operator/open?workspace=${encodeURIComponent(id)}`);
  await page.getByRole('banner').getByText('Corner Shop').waitFor();
});

it('filters rejected events, shows a record as it was published, and replays it once it is usable', async () => {
  const endpoint = await stack.endpoint();
  await stack.publishRecords([MARKUP]);
  const eventId = await stack.publish(endpoint, {
    type: 'refund.paid',
    data: `{"amount":10.50,"note":"${MARKUP}"}`,
  });

  const page = await signIn('/rejected');
  await row(page, 'Not valid JSON').waitFor();
  await row(page, eventId).waitFor();
  await expectAccessible(page, 'operator-rejected');
  await page.getByRole('combobox', { name: 'Reason' }).selectOption('UNKNOWN_TYPE');
  await row(page, 'Not valid JSON').waitFor({ state: 'detached' });
  expect(page.url()).toContain('?reason=UNKNOWN_TYPE');

  await row(page, eventId).getByRole('link').click();
  const record = await page.locator('pre').innerText();
  expect(record).toContain('10.50');
  expect(record).toContain(MARKUP);
  await button(page, 'Replay').click();
  await page.getByRole('alert').getByText('cannot be replayed').waitFor();
  await expectAccessible(page, 'operator-rejected-event');

  await stack.ok('PUT', '/event-types/refund.paid', { body: { example: {} } });
  await button(page, 'Replay').click();
  await page.getByText('Replayed', { exact: true }).waitFor();
  await stack.delivery(endpoint, eventId, 'SUCCEEDED');
});

it('says when the API or Kafka is away', async () => {
  const overview = await stack.ok('GET', '/overview');
  const page = await signIn('/workspaces');
  await page.route('**/api/v1/overview?*', (route) => route.abort());
  await page.getByRole('link', { name: 'Overview' }).click();
  await page.getByRole('alert').getByText('The server cannot be reached').waitFor();

  // The next poll gets what the API answers without Kafka, which the tests of outages show.
  await page.route('**/api/v1/overview?*', (route) => route.fulfill({ json: { ...overview, lag: null } }));
  await page.getByRole('region', { name: 'Retry ladder' }).getByText('Kafka is not answering').waitFor();
});

it('pauses and resumes all sending, which a read-only key can only watch', async () => {
  const page = await signIn('');
  await button(page, 'Pause sending').click();
  await button(page, 'Pause').click();
  await button(page, 'Resume sending').waitFor();
  expect(await stack.ok('GET', '/sending')).toMatchObject({ paused: true });

  const reader = await signIn('', undefined, (await createOperatorKey(stack, 'read')).key);
  await reader.getByText('All sending is paused').waitFor();
  expect(await button(reader, 'Resume sending').count()).toBe(0);
  const workspace = await stack.workspace();
  await reader.getByRole('link', { name: 'Workspaces' }).click();
  await row(reader, workspace).waitFor();
  expect(await row(reader, workspace).getByRole('button').count()).toBe(0);

  await button(page, 'Resume sending').click();
  await button(page, 'Pause sending').waitFor();
  expect(await stack.ok('GET', '/sending')).toMatchObject({ paused: false });
});

it('asks again after a key that may only publish, or that no request could carry', async () => {
  const page = await signIn('', undefined, (await createOperatorKey(stack, 'publish')).key);
  await page.getByText('That key was not accepted').waitFor();

  const other = await newPage();
  await other.goto('./operator#token=hro_cut…');
  await other.getByText('That key was not accepted').waitFor();
  for (const tab of [page, other]) expect(await tab.evaluate('sessionStorage.length')).toBe(0);
});

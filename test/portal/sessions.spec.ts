import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Page } from 'playwright-core';
import { afterAll, expect, it } from 'vitest';
import { createSession } from '../support/portal-session.js';
import { sharedStack } from '../support/shared-stack.js';
import type { Stack } from '../support/stack.js';
import { until } from '../support/until.js';
import { sharedBrowser } from './browser.js';
import { sharedProxy, sharedSite } from './front-server.js';

const ENDED = 'Your session has ended';

const dir = await mkdtemp(join(tmpdir(), 'hookrail-logo-'));
afterAll(() => rm(dir, { recursive: true }));
await writeFile(join(dir, 'logo.svg'), '<svg xmlns="http://www.w3.org/2000/svg" width="31" height="31"/>');

const [listedSite, otherSite] = [await sharedSite(), await sharedSite()];
const proxy = await sharedProxy('/hooks', () => stack.api.url);
const stack: Stack = await sharedStack({
  dispatchers: 0,
  settings: {
    HOOKRAIL_LOG_LEVEL: 'debug',
    HOOKRAIL_PUBLIC_URL: proxy.url,
    HOOKRAIL_PORTAL_FRAME_ORIGINS: listedSite,
    HOOKRAIL_PORTAL_NAME: 'Acme Pay',
    HOOKRAIL_PORTAL_LOGO: join(dir, 'logo.svg'),
  },
});
const { browser, newPage } = await sharedBrowser(stack);
const { id, workspace, receiver } = await stack.endpoint();

const endpointIn = (page: Pick<Page, 'getByText'>) => page.getByText(receiver.url).first();

async function openSession() {
  const [session, page] = [await createSession(stack, workspace), await newPage()];
  await page.goto(session.url);
  await endpointIn(page).waitFor();
  return { ...session, page: page as Page };
}

async function expectEnded(page: Page) {
  await page.getByText(ENDED).waitFor();
  expect(await page.content()).not.toContain(receiver.url);
  expect(await page.evaluate('sessionStorage.length')).toBe(0);
}

it("works below a proxy's path prefix, and keeps its token out of logs, referrers and history", async () => {
  const { page, token } = await openSession();
  await endpointIn(page).click();
  await page.waitForURL(`${proxy.url}/portal/endpoints/${id}`);
  await page.reload();
  await endpointIn(page).waitFor();
  // A link that is pasted over the open page loads nothing anew.
  const pasted = await createSession(stack, workspace);
  await page.goto(`${page.url()}#token=${pasted.token}`);
  await page.waitForURL(({ hash }) => hash === '');

  const devTools = await page.context().newCDPSession(page);
  const { entries } = await devTools.send('Page.getNavigationHistory');
  const logged = proxy.requests.map(({ url, headers }) => ({ url, ...headers, authorization: undefined }));
  const traces = [
    entries.map(({ url, title }) => [url, title]),
    logged,
    await page.context().storageState(),
    stack.output(),
  ];
  for (const secret of [token, pasted.token]) expect(JSON.stringify(traces)).not.toContain(secret);
  expect(proxy.requests.map(({ headers }) => headers.authorization)).toContain(`Bearer ${token}`);
  expect(proxy.requests.filter(({ headers }) => headers.referer)).toEqual([]);
  expect(proxy.requests.filter(({ url }) => !url!.startsWith('/hooks/'))).toEqual([]);
});

it('leaves nothing on show once the session has expired', async () => {
  const { page, id } = await openSession();
  // A short life could end before a slow machine has shown the page.
  await stack.sql('update hookrail.portal_sessions set expires_at = now() where id = $1', [id]);
  await expectEnded(page);
});

it('leaves nothing on show once the operator has ended the session, and its link opens nothing', async () => {
  const { page, id, url } = await openSession();
  await stack.ok('DELETE', `/workspaces/${workspace}/portal-sessions/${id}`);
  await page.reload();
  await expectEnded(page);

  const again = await newPage();
  await again.goto(url);
  await expectEnded(again);
});

async function embed(page: Page, site: string) {
  const { url } = await createSession(stack, workspace);
  await page.goto(site);
  await page.setContent(`<iframe src="${url}" width="1200" height="700"></iframe>`);
  return page.frameLocator('iframe');
}

it("shows in a frame on a listed origin, under the operator's name and logo", async () => {
  const page = await newPage();
  const frame = await embed(page, listedSite);

  await endpointIn(frame).waitFor();
  await frame.getByText('Acme Pay').first().waitFor();
  const logoWidth = () => page.frames()[1]!.evaluate(`document.querySelector('.brand img').naturalWidth`);
  await until('the logo', async () => (await logoWidth()) === 31);
});

it('shows in no frame on another origin', async () => {
  // Not `newPage`, which takes a refusal by the policy for a fault.
  await using page = await browser.newPage();
  const refusal = page.waitForEvent('requestfailed', { timeout: 60_000 });
  const frame = await embed(page, otherSite);

  expect((await refusal).failure()?.errorText).toBe('net::ERR_BLOCKED_BY_RESPONSE');
  expect(await frame.locator('#root').count()).toBe(0);
});

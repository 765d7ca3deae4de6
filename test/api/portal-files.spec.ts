import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import getPort from 'get-port';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { runCli, tempDir } from '../support/cli.js';
import { startServer } from '../support/hookrail-process.js';
import { freshSettings } from '../support/stack.js';

// Nothing listens there: all of this holds while the database is away.
const DATABASE_URL = `postgres://hookrail@127.0.0.1:${await getPort()}/away`;
const settings = { ...(await freshSettings()), DATABASE_URL };
const api = await startServer(['api'], settings);
afterAll(() => api.kill());

const get = (path: string, headers = {}) => fetch(api.url + path, { headers, redirect: 'manual' });
const scriptOf = async (page: Response) =>
  new URL(/src="([^"]+\.js)"/.exec(await page.text())![1]!, page.url).pathname;
const script = await scriptOf(await get('/portal/'));

it('leads from the root to the portal', async () => {
  expect((await get('/')).headers.get('location')).toBe('/portal/');
});

it.each([
  '/portal',
  '/portal/',
  '/portal/index.html',
  '/portal/operator',
  '/portal/events/pay_81.paid?a=b/c',
])('answers %s with the page, uncached and under a strict policy', async (path) => {
  const answer = await get(path);

  expect([answer.status, await scriptOf(answer)]).toEqual([200, script]);
  expect(Object.fromEntries(answer.headers)).toMatchObject({
    'content-type': expect.stringContaining('text/html'),
    'cache-control': 'no-store',
    'content-security-policy': expect.stringMatching(/^default-src 'none';.* frame-ancestors 'none'$/),
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-frame-options': 'DENY',
  });
  expect(answer.headers.get('content-security-policy')).not.toContain('unsafe');
});

it('sends a script compressed, to be kept for good', async () => {
  const plain = await get(script, { 'accept-encoding': 'identity' });
  const packed = await get(script, { 'accept-encoding': 'br, gzip' });

  expect(plain.headers.get('content-encoding')).toBeNull();
  expect(await packed.text()).toBe(await plain.text());
  expect(Object.fromEntries(packed.headers)).toMatchObject({
    'content-type': expect.stringContaining('javascript'),
    'content-encoding': expect.stringMatching(/^(br|gzip)$/),
    'cache-control': 'public, max-age=31536000, immutable',
    vary: 'accept-encoding',
  });
});

it('answers for a missing script with a 404 that is not kept', async () => {
  const { status, headers } = await get('/portal/assets/of-another-version.js');
  expect([status, headers.get('cache-control')]).toEqual([404, 'no-store']);
});

it("goes by the operator's name and logo", async () => {
  const [path, svg] = [join(await tempDir(), 'acme.svg'), '<svg xmlns="http://www.w3.org/2000/svg"/>'];
  await writeFile(path, svg);
  const branding = { HOOKRAIL_PORTAL_NAME: 'Acme Pay', HOOKRAIL_PORTAL_LOGO: path };
  const branded = await startServer(['api'], { ...settings, ...branding });
  onTestFinished(async () => {
    await branded.kill();
  });

  const { name, logoUrl }: any = await (await fetch(`${branded.url}/portal/branding.json`)).json();
  const logo = await fetch(branded.url + logoUrl);
  expect([name, logo.headers.get('content-type'), await logo.text()]).toEqual([
    'Acme Pay',
    'image/svg+xml',
    svg,
  ]);
  expect(logo.headers.get('content-security-policy')).toContain('sandbox');
  expect(await (await get('/portal/branding.json')).json()).toEqual({ name: 'Hookrail', logoUrl: null });
});

it('does not start with a logo that is missing', async () => {
  const HOOKRAIL_PORTAL_LOGO = join(await tempDir(), 'none.png');
  const { exitCode, stderr } = await runCli(['api'], { ...settings, PORT: '0', HOOKRAIL_PORTAL_LOGO });

  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/^.*HOOKRAIL_PORTAL_LOGO names a file that cannot be read \(ENOENT\)$/);
});

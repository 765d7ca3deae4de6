import { expect, it } from 'vitest';
import { createSession } from '../support/portal-session.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';
import { until } from '../support/until.js';
import { sharedBrowser } from './browser.js';

const stack = await sharedStack();
const { browser, newPage } = await sharedBrowser(stack);
const outside = await stack.receiver();

/** Taken for HTML, it would leave elements with `data-planted`, and call on another origin. */
const markup = (place: string) =>
  `<img data-planted=${place} src=${outside.url} onerror=alert(1)><script data-planted>alert(2)</script>`;
/** A header's name may hold no angle brackets, but it may hold entities. */
const HEADER_NAME = "x-&lt&amp'";

const data = JSON.stringify({ [markup('key')]: markup('payload') });
await stack.ok('PUT', `/event-types/${TYPE}`, {
  body: { description: markup('type'), example: markup('example') },
});
const workspace = await stack.workspace({ name: markup('workspace'), policy: { waits: [] } });
const endpoint = await stack.endpoint({
  workspace,
  description: markup('description'),
  headers: { [HEADER_NAME]: 'value' },
  reply: ({ response }) =>
    response
      .writeHead(500, { 'content-type': 'text/html', [HEADER_NAME]: markup('header') })
      .end(markup('response')),
});
const eventId = await stack.publish(endpoint, { id: markup('id'), orderingKey: markup('order'), data });
const delivery = await stack.delivery(endpoint, eventId, 'FAILED');
await stack.publish(endpoint, { type: 'unheard.of', data });
const rejected = await until(
  'the rejection',
  async () => (await stack.ok('GET', '/rejected-events')).data[0],
);

/** Visits each page, and waits there for each text to show as it was written. */
async function expectOnlyText(token: string, pages: Record<string, string[]>) {
  const page = await newPage();
  const origins = new Set<string>();
  page.context().on('request', (request) => origins.add(new URL(request.url()).origin));
  await page.goto(`./#token=${token}`);
  for (const [path, texts] of Object.entries(pages)) {
    await page.goto(path);
    for (const text of texts) await page.getByText(text).first().waitFor({ state: 'attached' });
    expect(await page.locator('[data-planted]').count(), path).toBe(0);
  }
  expect([...origins]).toEqual([stack.api.url]);
  expect(outside.requests).toEqual([]);
}

it("keeps markup as text on a workspace's pages", async () => {
  const { token } = await createSession(stack, workspace);
  await expectOnlyText(token, {
    endpoints: ['workspace', 'description'].map(markup),
    [`endpoints/${endpoint.id}`]: [markup('description'), HEADER_NAME],
    [`deliveries/${delivery.id}`]: [
      ...['key', 'payload', 'response', 'id', 'order'].map(markup),
      `${HEADER_NAME}: ${markup('header')}`,
    ],
    events: [markup('id')],
    [`events/view?id=${encodeURIComponent(eventId)}`]: ['id', 'payload'].map(markup),
    catalog: [markup('type')],
  });
});

it("keeps markup as text on the operator's pages", async () => {
  await expectOnlyText(stack.env.HOOKRAIL_OPERATOR_KEY, {
    'operator/workspaces': [markup('workspace')],
    'operator/endpoints': [markup('workspace')],
    [`operator/rejected/${rejected.id}`]: ['key', 'payload'].map(markup),
  });
});

it('would run and load nothing if markup did get into the page', async () => {
  // Not `newPage`, which takes a refusal by the policy for a fault.
  await using page = await browser.newPage();
  await page.goto(`${stack.api.url}/portal/`);
  await page.evaluate(`
    window.refused = [];
    document.addEventListener('securitypolicyviolation', (event) => refused.push(event.effectiveDirective));
    document.body.append(document.createRange().createContextualFragment(${JSON.stringify(markup('page'))}));`);

  const refused = () => page.evaluate<string[]>('refused.toSorted()');
  await until('three refusals', async () => (await refused()).length >= 3);
  expect(await refused()).toEqual(['img-src', 'script-src-attr', 'script-src-elem']);
  expect(outside.requests).toEqual([]);
});

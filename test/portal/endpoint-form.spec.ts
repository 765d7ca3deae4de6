import { expect, it } from 'vitest';
import { lifecycle } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { expectAccessible, sharedBrowser } from './browser.js';

const stack = await sharedStack({ dispatchers: 0 });
const { openPortal } = await sharedBrowser(stack);
const { read, patch, untilEndpoint } = lifecycle(stack);

it("shows the API's errors beside their fields, keeps what was typed, and saves every option", async () => {
  const workspace = await stack.workspace();
  const { url } = await stack.receiver();
  const page = await openPortal(workspace, { path: 'endpoints/new' });
  const field = (label: string) => page.getByLabel(label, { exact: true });
  const submit = () => page.getByRole('button', { name: 'Create endpoint' }).click();

  async function expectRefusal(label: string, typed: string, message: string) {
    const good = await field(label).inputValue();
    await field(label).fill(typed);
    await submit();
    const invalid = field(label).and(page.locator('[aria-invalid=true]:focus'));
    const describedBy = (await invalid.getAttribute('aria-describedby'))!.split(/ +/);
    expect(await page.locator(describedBy.map((id) => `#${id}`).join()).allInnerTexts()).toContainEqual(
      expect.stringContaining(message),
    );
    expect(await invalid.inputValue()).toBe(typed);
    return () => field(label).fill(good);
  }

  await field('Endpoint URL').fill(url);
  await field('Description').fill('Ledger');
  await field('Selected events').check();
  await field('payment.paid').check();
  await field('Filter').fill('{"amount":{"$gte":100}}');
  await field('Method').selectOption('oauth2');
  await field('Token URL').fill(`${url}/token`);
  await field('Client ID').fill('ledger');
  await field('Client secret').fill('hunter22');
  await page.getByRole('button', { name: 'Add header' }).click();
  await field('Header name').fill('x-team');
  await field('Header value').fill('payments');
  await field('Concurrent requests').fill('5');
  await field('Requests per second').fill('20');
  await field('Deliver in order').check();

  for (const [label, typed, message] of [
    ['Endpoint URL', 'not a url', 'must be a URL'],
    ['Filter', '{', 'not valid JSON'],
    ['Filter', '{"a":{"$regex":"b"}}', 'filter.a'],
    ['Client ID', '', 'must not be empty'],
    ['Header name', 'webhook-id', 'is reserved'],
    ['Requests per second', '0', 'at least 1'],
  ] as const) {
    const mend = await expectRefusal(label, typed, message);
    if (label === 'Header name') await expectAccessible(page, 'endpoint-form');
    await mend();
  }
  await submit();
  await page.getByRole('dialog').waitFor();

  expect((await stack.ok('GET', '/endpoints', { workspace })).data).toMatchObject([
    {
      url,
      description: 'Ledger',
      eventTypes: ['payment.paid'],
      filter: { amount: { $gte: 100 } },
      auth: { type: 'oauth2', tokenUrl: `${url}/token`, clientId: 'ledger' },
      headers: { 'x-team': '********' },
      maxInFlight: 5,
      rateLimit: 20,
      ordered: true,
    },
  ]);
});

it('edits only what was changed, then pauses, resumes, rotates and deletes', async () => {
  const endpoint = await stack.endpoint({ headers: { 'x-team': 'payments' }, rateLimit: 5 });
  const page = await openPortal(endpoint.workspace, { path: `endpoints/${endpoint.id}/edit` });
  const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
  async function choose(name: string) {
    await click('More actions');
    await page.getByRole('menuitem', { name }).click();
  }

  await page.getByLabel('Requests per second').fill('');
  await patch(endpoint, { description: 'Changed meanwhile' });
  await click('Save changes');
  await page.getByText('No limit', { exact: true }).waitFor();
  expect(await read(endpoint)).toMatchObject({
    rateLimit: null,
    description: 'Changed meanwhile',
    headers: { 'x-team': '********' },
  });

  await choose('Pause');
  await untilEndpoint(endpoint, 'PAUSED');
  await click('Resume');
  await untilEndpoint(endpoint, 'ACTIVE');

  await choose('Rotate secret');
  await click('Rotate secret');
  expect(await page.getByText(/^whsec_/).innerText()).not.toBe(endpoint.secret);
  await click('I have saved it');

  await choose('Delete');
  await click('Delete');
  await page.getByText('No endpoints yet').waitFor();
});

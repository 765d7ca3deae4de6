import { Webhook } from 'standardwebhooks';
import { expect, it } from 'vitest';
import { lifecycle } from '../support/lifecycle.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';
import { expectAccessible, sharedBrowser } from './browser.js';

const stack = await sharedStack();
const { openPortal } = await sharedBrowser(stack);
const { untilEndpoint, event, read } = lifecycle(stack);
const policy = { waits: ['100ms'], disableOnExhaustion: true };

it(
  'walks a whole incident: create, test, fail, get disabled, reactivate, catch up',
  { timeout: 300_000 },
  async () => {
    const workspace = await stack.workspace({ name: 'Acme Store', policy });
    const receiver = await stack.receiver();
    const page = await openPortal(workspace);
    const click = (name: string) => page.getByRole('button', { name, exact: true }).click();
    const dialog = page.getByRole('dialog');

    await page.getByText('No endpoints yet').waitFor();
    await click('Add endpoint');
    await page.getByLabel('Endpoint URL').fill(receiver.url);
    await page.getByLabel('Selected events').check();
    await page.getByLabel('payment.*').check();
    await click('Create endpoint');
    const secret = await dialog.getByText(/^whsec_/).innerText();
    await expectAccessible(page, 'secret');
    await click('I have saved it');

    await click('Send test event');
    await dialog.getByLabel('Event type').selectOption(TYPE);
    await click('Send');
    await dialog.getByText('The test was delivered').waitFor();
    await expectAccessible(page, 'test-event');
    await page.keyboard.press('Escape');
    const { body, headers } = receiver.requests[0]!;
    expect(new Webhook(secret).verify(body, headers)).toMatchObject({ test: true, type: TYPE });
    expect(await page.content()).not.toContain(secret);

    const endpoint = { workspace, id: page.url().split('/').at(-1)! };
    expect(await read(endpoint)).toMatchObject({ eventTypes: ['payment.*'] });
    receiver.reply = 503;
    const failed = await stack.publish(endpoint);
    await untilEndpoint(endpoint, 'DISABLED_FAILING');
    const missed = await stack.publishMany(endpoint, 3);
    for (const id of missed) await event(endpoint, id);
    await page.getByRole('alert').filter({ hasText: 'was disabled' }).getByText('HTTP 503').waitFor();
    await expectAccessible(page, 'endpoint-disabled');

    receiver.reply = 200;
    await click('Reactivate');
    await dialog.getByText(/^Failed deliveries1Missed events3$/).waitFor();
    expect(await read(endpoint)).toMatchObject({ status: 'ACTIVE' });
    expect(receiver.requests.filter(({ eventId }) => missed.includes(eventId))).toEqual([]);
    await expectAccessible(page, 'catch-up');
    await click('Catch up');
    await dialog.locator('[role=progressbar][aria-valuenow="100"]').waitFor();
    for (const id of [failed, ...missed]) await stack.delivery(endpoint, id, 'SUCCEEDED');
    await click('Done');

    await page.getByText('Active', { exact: true }).waitFor();
    await page.mouse.move(0, 0);
    await page.getByRole('cell', { name: 'Succeeded' }).nth(4).waitFor();
    expect(await page.getByRole('row').count()).toBe(1 + 5);
  },
);

it('reactivates an ordered endpoint only together with its catch-up, in Portuguese', async () => {
  const workspace = await stack.workspace({ locale: 'pt-BR', policy });
  const endpoint = await stack.endpoint({ workspace, reply: 500, ordered: true });
  const eventId = await stack.publish(endpoint, { orderingKey: 'k' });
  await untilEndpoint(endpoint, 'DISABLED_FAILING');
  const page = await openPortal(workspace, {
    path: `endpoints/${endpoint.id}`,
    timezoneId: 'America/Sao_Paulo',
  });

  endpoint.receiver.reply = 200;
  await page.getByRole('button', { name: 'Enviar evento de teste' }).waitFor();
  await page.getByRole('button', { name: 'Reativar' }).click();
  await page.getByRole('dialog').getByText('Entregas com falha').waitFor();
  expect(await read(endpoint)).toMatchObject({ status: 'DISABLED_FAILING' });
  await page.getByRole('button', { name: 'Reativar e enviar' }).click();
  const { createdAt } = await stack.delivery(endpoint, eventId, 'SUCCEEDED');
  await page.getByRole('button', { name: 'Concluir' }).click();

  await page.getByRole('link', { name: eventId }).click();
  await page.getByRole('button', { name: 'Reenviar' }).click();
  await page.getByText('Tentativa 4').waitFor();
  expect(await page.locator('html').getAttribute('lang')).toBe('pt-BR');
  expect(await page.locator('time').first().innerText()).toContain(
    new Date(Date.parse(createdAt) - 3 * 3_600_000).toISOString().slice(11, 19).replace(/^0/, ''),
  );
});

it('recovers failed deliveries and replays older events', async () => {
  const workspace = await stack.workspace({ policy: { waits: ['100ms'] } });
  const older = await stack.publish({ workspace });
  await event({ workspace }, older);
  const endpoint = await stack.endpoint({ workspace, reply: 500 });
  const failed = await stack.publish(endpoint);
  await stack.delivery(endpoint, failed, 'FAILED');
  endpoint.receiver.reply = 200;
  const page = await openPortal(workspace, { path: `endpoints/${endpoint.id}` });

  for (const [action, eventId] of [
    ['Recover', failed],
    ['Replay', older],
  ] as const) {
    await page.getByRole('button', { name: 'More actions' }).click();
    await page.getByRole('menuitem', { name: action }).click();
    await page.getByRole('button', { name: action, exact: true }).click();
    await stack.delivery(endpoint, eventId, 'SUCCEEDED');
    await page.getByRole('button', { name: 'Done' }).click();
  }
  expect(await page.locator(':focus').getAttribute('aria-label')).toBe('More actions');
});

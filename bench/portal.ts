import type { Page } from 'playwright-core';
import { MAX_EVENT_BYTES } from '#domain/event.js';
import { launchChromium } from '../test/support/chromium.js';
import { createSession } from '../test/support/portal-session.js';
import type { Stack } from '../test/support/stack.js';
import { FEW, MANY, seedLog } from './seed.js';
import { median, type Workload } from './workload.js';

const LOADS = 7;
const ROW = 'main tbody tr';

/** A page's address, and what it shows once its data has come. */
type Visit = [path: string, selector: string];

/** Milliseconds from the start of navigation to the first frame with the data, and with nothing still loading. */
async function timeUntilUsable(page: Page, [path, selector]: Visit): Promise<number> {
  await page.goto(path, { waitUntil: 'commit' });
  return page.evaluate<number>(`new Promise(function look(resolve, reject) {
    const has = (selector) => document.querySelector(selector);
    if (has('${selector}') && !has('[aria-busy=true], .mantine-Skeleton-root')) resolve(performance.now());
    else if (performance.now() > 60000) reject(new Error('${path} is not usable after a minute'));
    else requestAnimationFrame(() => look(resolve, reject));
  })`);
}

async function timePages(page: Page, token: string, visits: Record<string, Visit>, loads = LOADS) {
  await page.goto('about:blank');
  await page.goto(`./#token=${token}`);
  const medians: Record<string, number> = {};
  for (const [name, visit] of Object.entries(visits)) {
    const times = [];
    while (times.length < loads) times.push(await timeUntilUsable(page, visit));
    medians[name] = median(times);
  }
  return medians;
}

/** As they came over the wire, so the cache must have been empty. */
const scriptBytes = (page: Page) =>
  page.evaluate<number>(`performance.getEntriesByType('resource')
    .filter(({ name }) => name.endsWith('.js')).reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)`);

/** While a delivery loads and all of its body is shown. Browsers report no task under 50 ms. */
async function longestTask(page: Page, deliveryId: string): Promise<number> {
  await timeUntilUsable(page, [`deliveries/${deliveryId}`, 'pre']);
  for (const button of await page.getByRole('button', { name: 'Show all' }).all()) await button.click();
  return page.evaluate<number>(`new Promise((resolve) => {
    let longest = 0;
    new PerformanceObserver((list) => (longest = Math.max(longest, ...list.getEntries().map(({ duration }) => duration))))
      .observe({ type: 'longtask', buffered: true });
    setTimeout(() => resolve(longest), 1000);
  })`);
}

/** A real delivery of many small values, which are the most work to lay out. */
async function deliver(stack: Stack, endpoint: { id: string; workspace: string }, bytes: number) {
  const item = '{"sku":"A-1","price":10.50}';
  const items = Array.from({ length: Math.floor(bytes / (item.length + 1)) }, () => item);
  const eventId = await stack.publish(endpoint, { data: `[${items.join()}]` });
  return (await stack.delivery(endpoint, eventId, 'SUCCEEDED')).id as string;
}

export const portalWorkloads: Record<string, Workload> = {
  // Each page's figure is its time until usable with a million deliveries stored, over that with a thousand.
  portal: {
    rounds: 1,
    async round({ stack }) {
      const endpoint = await stack.endpoint();
      const { workspace } = endpoint;
      await Promise.all([stack.endpoint({ workspace }), stack.endpoint({ workspace })]);
      const small = await deliver(stack, endpoint, 1024);
      const large = await deliver(stack, endpoint, MAX_EVENT_BYTES - 200);
      const { token } = await createSession(stack, workspace);
      const workspacePages: Record<string, Visit> = {
        endpoints: ['endpoints', ROW],
        endpoint: [`endpoints/${endpoint.id}`, ROW],
        deliveries: ['deliveries', ROW],
        'failed deliveries': ['deliveries?status=FAILED', ROW],
        delivery: [`deliveries/${small}`, 'pre'],
        events: ['events', ROW],
        event: ['events/view?id=seeded-500', ROW],
        catalog: ['catalog', 'main h1'],
      };
      const operatorPages: Record<string, Visit> = {
        "operator's overview": ['operator', '.figure'],
        'worst endpoints': ['operator/endpoints', 'main h1'],
        workspaces: ['operator/workspaces', ROW],
        'rejected events': ['operator/rejected', ROW],
      };

      await using browser = await launchChromium();
      const page = await browser.newPage({ baseURL: `${stack.api.url}/portal/`, locale: 'en-US' });
      await timeUntilUsable(page, [`./#token=${token}`, ROW]);
      const figures = {
        "first page's script, kB": (await scriptBytes(page)) / 1000,
        'longest task with 1 KiB, ms': await longestTask(page, small),
        'longest task with 1 MiB, ms': await longestTask(page, large),
      };
      const timeAll = async (loads?: number) => ({
        ...(await timePages(page, token, workspacePages, loads)),
        ...(await timePages(page, stack.env.HOOKRAIL_OPERATOR_KEY, operatorPages, loads)),
      });

      const newest = new Date();
      await seedLog(stack, workspace, 1, FEW, newest);
      await timeAll(1);
      const few = await timeAll();
      await page.goto('about:blank');
      await seedLog(stack, workspace, FEW + 1, MANY, newest);
      const many = await timeAll();
      return {
        ...Object.fromEntries(Object.entries(many).map(([name, ms]) => [name, ms / few[name]!])),
        'slowest page with a million, ms': Math.max(...Object.values(many)),
        ...figures,
      };
    },
  },
};

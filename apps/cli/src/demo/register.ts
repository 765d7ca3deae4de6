import { crmCatalog } from '../../../crm-producer/src/main.js';
import { paymentsCatalog } from '../../../payments-producer/src/main.js';
import { PATHS } from './customer.js';
import { DEMO_WORKSPACE, type DemoApi } from './demo-api.js';

const DEMO_POLICY = 'demo';
const STRICT_POLICY = 'demo-strict';

/** Sets the demo up through the public API, as an operator and a customer would. Safe to repeat. */
export async function registerDemo(call: DemoApi, receiverUrl: string, secret: string): Promise<void> {
  const catalog = Object.entries({ ...paymentsCatalog, ...crmCatalog });
  await Promise.all(catalog.map(([name, type]) => call('PUT', `/event-types/${name}`, type)));
  const policy = { timeout: '5s', waits: ['1s', '5s', '30s'], jitter: 0 };
  await call('PUT', `/policies/${DEMO_POLICY}`, policy);
  await call('PUT', `/policies/${STRICT_POLICY}`, { ...policy, disableAfter: '5s' });
  await call('PUT', `/workspaces/${DEMO_WORKSPACE}`, {
    name: 'Demo',
    policy: DEMO_POLICY,
    members: [{ email: 'owner@example.com', role: 'OWNER' }],
  });

  const { data: existing } = await call<{ data: { url: string }[] }>('GET', '/endpoints');
  const endpoints = [
    { path: PATHS.healthy, description: 'Demo: billing, healthy', eventTypes: ['payment.*'] },
    { path: PATHS.flaky, description: 'Demo: sales, flaky', eventTypes: ['deal.*', 'contact.*'] },
    {
      path: PATHS.dead,
      description: 'Demo: legacy, dead until it is disabled',
      eventTypes: ['payment.pending'],
      policy: STRICT_POLICY,
    },
  ];
  for (const { path, ...fields } of endpoints) {
    const url = receiverUrl + path;
    if (!existing.some((endpoint) => endpoint.url === url))
      await call('POST', '/endpoints', { url, ...fields, secret });
  }
}

export async function createPortalLink(call: DemoApi): Promise<string> {
  const session = { scopes: ['webhooks:manage'], expiresIn: '24h' };
  return (await call<{ url: string }>('POST', `/workspaces/${DEMO_WORKSPACE}/portal-sessions`, session)).url;
}

export async function isDisabled(call: DemoApi, endpointUrl: string): Promise<boolean> {
  const { data } = await call<{ data: { url: string; status: string }[] }>('GET', '/endpoints');
  return data.some(({ url, status }) => url === endpointUrl && status === 'DISABLED_FAILING');
}

import { UserError } from '#runtime/user-error.js';
import { crmCatalog } from '../../../crm-producer/src/main.js';
import { paymentsCatalog } from '../../../payments-producer/src/main.js';

export const DEMO_WORKSPACE = 'demo';
const DEMO_POLICY = 'demo';

export interface Registration {
  apiUrl: string;
  operatorKey: string;
  receiverUrl: string;
  secret: string;
}

/** Sets the demo up through the public API, as an operator and a customer would. Safe to repeat. */
export async function registerDemo({
  apiUrl,
  operatorKey,
  receiverUrl,
  secret,
}: Registration): Promise<void> {
  async function call<Answer>(method: string, path: string, body?: object): Promise<Answer> {
    const response = await fetch(`${apiUrl}/api/v1${path}`, {
      method,
      headers: {
        authorization: `Bearer ${operatorKey}`,
        ...(path.startsWith('/endpoints') && { 'hookrail-workspace': DEMO_WORKSPACE }),
        ...(body && { 'content-type': 'application/json' }),
      },
      body: body && JSON.stringify(body),
    });
    const answer = (await response.json()) as Answer & { detail?: string };
    if (!response.ok) throw new UserError(`${method} ${path} answered ${response.status}: ${answer.detail}`);
    return answer;
  }

  const catalog = Object.entries({ ...paymentsCatalog, ...crmCatalog });
  await Promise.all(catalog.map(([name, type]) => call('PUT', `/event-types/${name}`, type)));
  await call('PUT', `/policies/${DEMO_POLICY}`, { timeout: '5s', waits: ['1s', '5s', '30s'], jitter: 0 });
  await call('PUT', `/workspaces/${DEMO_WORKSPACE}`, {
    name: 'Demo',
    policy: DEMO_POLICY,
    members: [{ email: 'owner@example.com', role: 'OWNER' }],
  });

  const { data: existing } = await call<{ data: { url: string }[] }>('GET', '/endpoints');
  const endpoints = [
    { url: `${receiverUrl}/billing`, description: 'Demo: billing', eventTypes: ['payment.*'] },
    { url: `${receiverUrl}/sales`, description: 'Demo: sales', eventTypes: ['deal.*', 'contact.*'] },
  ];
  for (const endpoint of endpoints) {
    if (!existing.some(({ url }) => url === endpoint.url))
      await call('POST', '/endpoints', { ...endpoint, secret });
  }
}

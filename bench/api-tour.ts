import { createTopic } from '../test/support/existing-topics.js';
import { TYPE, unique, type Stack } from '../test/support/stack.js';
import { until } from '../test/support/until.js';
import { median } from './workload.js';

const TOURS = 7;

/** A workspace with a log, and one of its endpoints. */
export interface Subject {
  workspace: string;
  id: string;
}

/** The parts of answers that later calls use. */
type Answer = { id: string; url: string; data: { id: string; type: string }[] };

/** `route` is as the OpenAPI document has it, and `values` fill its parameters in turn. */
type Call = (route: string, values?: string[], body?: unknown) => Promise<Answer>;

async function tourWorkspace(call: Call, stack: Stack, subject: Subject): Promise<void> {
  const { workspace, id } = subject;
  for (const list of ['endpoints', 'deliveries', 'events', 'event-types', 'me']) await call(`GET /${list}`);
  for (const part of ['', '/deliveries', '/stats', '/jobs']) await call(`GET /endpoints/{id}${part}`, [id]);
  const event = await call('POST /events', [], { workspace, type: TYPE, data: { n: 0 } });
  const delivery = await stack.delivery(subject, event.id, 'SUCCEEDED');
  await call('GET /events/{id}', [event.id]);
  await call('GET /deliveries/{id}', [delivery.id]);
  await call('POST /deliveries/{id}/resend', [delivery.id]);
  await call('DELETE /events/{id}/body', [event.id]);
  await call('POST /endpoints/{id}/test', [id]);
  await call('POST /endpoints/{id}/regenerate-secret', [id]);
  await call('POST /endpoints/{id}/enable', [id]);
  await call('POST /endpoints/{id}/replay', [id], { since: new Date() });
  const job = await call('POST /endpoints/{id}/recover', [id], { since: new Date() });
  await call('GET /jobs/{id}', [job.id]);
  await call('POST /jobs/{id}/cancel', [job.id]);
  const { url } = await call('PATCH /endpoints/{id}', [id], { description: unique('d') });
  await call('DELETE /endpoints/{id}', [(await call('POST /endpoints', [], { url })).id]);
}

async function tourOperator(call: Call, stack: Stack, topic: string): Promise<void> {
  const name = unique('n');
  for (const list of ['overview', 'overview/worst-endpoints', 'sending', 'audit-log'])
    await call(`GET /${list}`);
  await call('PUT /sending', [], { paused: false });
  const rejected = await publishRejected(call, stack, name);
  const source = { topic, workspace: { constant: name }, type: { constant: TYPE }, data: { pointer: '' } };
  const profile = {
    header: 'x-signature',
    signed: '{body}',
    value: '{signature}',
    hash: 'sha256',
    encoding: 'hex',
  };
  const definitions = { 'event-types': {}, policies: {}, sources: source, 'signature-profiles': profile };
  for (const [kind, body] of Object.entries(definitions)) {
    await call(`PUT /${kind}/{name}`, [name], body);
    await call(`GET /${kind}/{name}`, [name]);
    await call(`GET /${kind}`);
  }
  await call('POST /sources/{name}/dry-run', [name], source);
  await call('GET /rejected-events/{id}', [rejected]);
  await call('POST /rejected-events/{id}/replay', [rejected]);
  for (const kind of ['event-types', 'sources', 'signature-profiles'])
    await call(`DELETE /${kind}/{name}`, [name]);

  const key = await call('POST /operator-keys', [], { name, scope: 'read' });
  await call('GET /operator-keys');
  await call('DELETE /operator-keys/{id}', [key.id]);
  for (const method of ['PUT', 'PATCH']) await call(`${method} /workspaces/{id}`, [name], { name });
  await call('GET /workspaces');
  await call('GET /workspaces/{id}', [name]);
  for (const [kind, parameter] of Object.entries({ 'api-keys': 'keyId', 'portal-sessions': 'sessionId' })) {
    const made = await call(`POST /workspaces/{id}/${kind}`, [name], { scopes: ['webhooks:read'] });
    await call(`GET /workspaces/{id}/${kind}`, [name]);
    await call(`DELETE /workspaces/{id}/${kind}/{${parameter}}`, [name, made.id]);
  }
  await call('DELETE /workspaces/{id}', [name]);
}

/** An event of a type that does not exist yet. Answers with the id of its rejection. */
async function publishRejected(call: Call, stack: Stack, type: string): Promise<string> {
  await stack.publish({ workspace: type }, { type });
  return until('the rejection', async () => {
    const [newest] = (await call('GET /rejected-events')).data;
    return newest?.workspace === type && newest.id;
  });
}

/** The median milliseconds of every route. It fails if the API has one that the tour leaves out. */
export async function timeRoutes(stack: Stack, subject: Subject): Promise<Record<string, number>> {
  const times = new Map<string, number[]>();
  const call: Call = async (route, values = [], body) => {
    const [method, path] = route.replace(/\{\w+\}/g, () => values.shift()!).split(' ');
    const start = performance.now();
    const answer = await stack.ok(method!, path!, { workspace: subject.workspace, body });
    times.set(route, [...(times.get(route) ?? []), performance.now() - start]);
    return answer;
  };
  const topic = await createTopic(stack.cluster);
  for (let tour = 0; tour < TOURS; tour++) {
    await tourWorkspace(call, stack, subject);
    await tourOperator(call, stack, topic);
  }

  const { paths } = await stack.ok('GET', '/openapi.json');
  const untimed = Object.entries<object>(paths)
    .flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace('/api/v1', '')}`),
    )
    .filter((route) => !times.has(route));
  if (untimed.length > 0) throw new Error(`The tour leaves out ${untimed.join(', ')}`);
  return Object.fromEntries([...times].map(([route, all]) => [route, median(all)]));
}

import type { Stack } from './stack.js';

/** A new session, with the token that its link holds. */
export async function createSession({ ok }: Pick<Stack, 'ok'>, workspace: string, fields: object = {}) {
  const body = { scopes: ['webhooks:manage'], ...fields };
  const session = await ok('POST', `/workspaces/${workspace}/portal-sessions`, { body });
  return { ...session, token: new URLSearchParams(new URL(session.url).hash.slice(1)).get('token')! };
}

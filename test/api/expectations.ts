import { expect } from 'vitest';
import type { Stack } from '../support/stack.js';

export type Answer = Awaited<ReturnType<Stack['call']>>;

export function expectProblem(answer: Answer, status: number, code: string, field?: string) {
  expect(answer.body).toMatchObject({ status, code, title: expect.any(String), detail: expect.any(String) });
  expect(answer.status).toBe(status);
  expect(answer.headers.get('content-type')).toBe('application/problem+json');
  if (field) expect(answer.body.errors[0].field).toBe(field);
}

export function expectInvalid(answer: Answer, field: string) {
  expectProblem(answer, 400, 'VALIDATION_FAILED', field);
  expect(answer.body.detail).toContain(field);
}

/** Every row of a list, read a few at a time. */
export async function readAll(stack: Stack, path: string, limit: number, workspace?: string) {
  const rows = [];
  for (let cursor = ''; cursor !== null;) {
    const url = `${path}${path.includes('?') ? '&' : '?'}limit=${limit}&cursor=${cursor}`;
    const page = await stack.ok('GET', url, { workspace });
    expect(page.data.length).toBeLessThanOrEqual(limit);
    rows.push(...page.data);
    cursor = page.nextCursor;
  }
  return rows;
}

export async function createKey(stack: Stack, workspace: string, scope = 'webhooks:manage'): Promise<string> {
  return (await stack.ok('POST', `/workspaces/${workspace}/api-keys`, { body: { scopes: [scope] } })).key;
}

export const createOperatorKey = (
  stack: Stack,
  scope: string,
): Promise<Record<'id' | 'name' | 'key', string>> =>
  stack.ok('POST', '/operator-keys', { body: { name: `May ${scope}`, scope } });

import { UserError } from '#runtime/user-error.js';

export const DEMO_WORKSPACE = 'demo';

export type DemoApi = <Answer>(method: string, path: string, body?: object) => Promise<Answer>;

/** Calls the public API as the operator, in the demo's workspace. */
export function demoApi(apiUrl: string, operatorKey: string): DemoApi {
  return async <Answer>(method: string, path: string, body?: object) => {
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
  };
}

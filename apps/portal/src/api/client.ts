import { currentToken, endSession } from '../session/token';
import { API_PATH } from './addresses';
import type { Routes } from './generated/routes';
import type { Problem } from './generated/types.gen';

export type Route = keyof Routes;
export type Request<R extends Route> = Omit<Routes[R]['request'], 'url'>;
export type Answer<R extends Route> = Routes[R]['responses'][keyof Routes[R]['responses']];
export type Body<R extends Route> = NonNullable<Routes[R]['request']['body']>;

interface Parts {
  path?: Record<string, string>;
  query?: Record<string, unknown>;
  headers?: Record<string, string>;
  body?: unknown;
}

const TIMEOUT_MS = 30_000;

/** A refusal by the API, or with status 0 a call that got no answer. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly problem?: Problem,
  ) {
    super(problem?.detail ?? `HTTP ${status}`);
  }
}

/** Calls a route of the OpenAPI document, such as `api('GET /endpoints/{id}', { path: { id } })`. */
export async function api<R extends Route>(route: R, request: Request<R>): Promise<Answer<R>> {
  const text = await apiText(route, request);
  return (text ? JSON.parse(text) : undefined) as Answer<R>;
}

/** The answer's own text, for those that embed a payload, whose numbers parsing would change. */
export async function apiText<R extends Route>(route: R, request: Request<R>): Promise<string> {
  const [method, template] = route.split(' ') as [string, string];
  const { path = {}, query = {}, headers, body } = request as Parts;
  const address = template.replace(/\{(\w+)\}/g, (_, name: string) => encodeURIComponent(path[name]!));
  const search = new URLSearchParams(
    Object.entries(query).flatMap(([name, value]) => (isGiven(value) ? [[name, String(value)]] : [])),
  ).toString();
  const token = currentToken();

  let response: Response;
  let text: string;
  try {
    response = await fetch(API_PATH + address + (search && `?${search}`), {
      method,
      headers: {
        authorization: `Bearer ${token}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: JSON.stringify(body),
      cache: 'no-store',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    text = await response.text();
  } catch {
    throw new ApiError(0);
  }
  if (response.ok) return text;
  // A key that may only publish is valid, but opens no page.
  const isRefused = response.status === 401 || (response.status === 403 && route === 'GET /me');
  if (isRefused && token === currentToken()) endSession('refused');
  const isProblem = response.headers.get('content-type')?.includes('problem+json');
  throw new ApiError(response.status, isProblem ? (JSON.parse(text) as Problem) : undefined);
}

const isGiven = (value: unknown) => value !== undefined && value !== null && value !== '';

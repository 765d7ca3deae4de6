export interface CallOptions {
  /** An object, or text or bytes to send as they are. */
  body?: unknown;
  workspace?: string;
  key?: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

export function apiClient(origin: () => string, operatorKey: string) {
  async function call(method: string, path: string, options: CallOptions = {}) {
    const { body, workspace, key = operatorKey, headers, signal } = options;
    const isRaw = body === undefined || typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(`${origin()}/api/v1${path}`, {
      method,
      signal,
      body: isRaw ? body : JSON.stringify(body),
      headers: {
        authorization: `Bearer ${key}`,
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(workspace && { 'hookrail-workspace': workspace }),
        ...headers,
      },
    });
    const text = await response.text();
    const isJson = response.headers.get('content-type')?.includes('json');
    return {
      status: response.status,
      headers: response.headers,
      text,
      body: isJson ? JSON.parse(text) : undefined,
    };
  }

  /** The body of a call that has to succeed. */
  async function ok(method: string, path: string, options?: CallOptions) {
    const { status, text, body } = await call(method, path, options);
    if (status >= 300) throw new Error(`${method} ${path} answered ${status}: ${text}`);
    return body;
  }

  return { call, ok };
}

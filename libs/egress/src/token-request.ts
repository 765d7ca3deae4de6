import axios, { Axios, type AxiosAdapter } from 'axios';
import { z } from 'zod';
import { basicLogin, type OAuth2Auth } from '#domain/endpoint-auth.js';
import type { Masker } from '#domain/masking.js';
import type { Answer } from './exchange.js';
import type { HttpClient } from './http-client.js';

const MOST_RESPONSE_BYTES = 65_536;
const REASON_BYTES = 300;

/** Not the shared instance, whose defaults and interceptors a service that imports the producer may have set. */
const client = new Axios({});

const grantSchema = z.object({
  access_token: z.string().regex(/^[!-~][ -~]*$/),
  // Some servers give it as text, and some give 0 for a token that does not expire.
  expires_in: z.coerce.number().positive().optional().catch(undefined),
});

const optionalText = z.string().catch('');
const refusalSchema = z.object({
  error: optionalText,
  error_description: optionalText,
  access_token: optionalText,
});

/** The token server is to blame. The message is fit for the delivery log. */
export class TokenError extends Error {}

export interface TokenRequest {
  auth: OAuth2Auth;
  userAgent: string;
  timeoutMs: number;
  masker: Masker;
}

/**
 * The client credentials grant. Anything thrown but a `TokenError` is a fault of Hookrail's own.
 * Only a token server that the operator's settings name goes `unguarded`.
 */
export async function requestToken(http: HttpClient | 'unguarded', request: TokenRequest) {
  const { auth, userAgent, timeoutMs, masker } = request;
  const { tokenUrl, clientId, clientSecret, scope, audience } = auth;
  const isBasic = auth.clientAuthentication === 'basic';
  const form = new URLSearchParams({
    grant_type: 'client_credentials',
    ...(scope && { scope }),
    ...(audience && { audience }),
    ...(!isBasic && { client_id: clientId, client_secret: clientSecret }),
  });
  const { status, data: text } = await client.post<string>(new URL(tokenUrl).href, form.toString(), {
    adapter: http === 'unguarded' ? plainAdapter(timeoutMs) : guardedAdapter(http, timeoutMs),
    validateStatus: null,
    headers: {
      accept: 'application/json',
      'content-type': 'application/x-www-form-urlencoded',
      'user-agent': userAgent,
      ...(isBasic && { authorization: `Basic ${basicLogin(auth)}` }),
    },
  });

  const data = parseJson(text);
  const grant = grantSchema.safeParse(data).data;
  if (status < 300 && grant) return { value: grant.access_token, lifeSeconds: grant.expires_in };
  const remark =
    status < 300 ? ' without a usable access_token' : status < 400 ? '; redirects are not followed' : '';
  throw new TokenError(`The token server answered ${status}${remark}${reasonIn(data, masker)}`);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function reasonIn(data: unknown, masker: Masker): string {
  const refusal = refusalSchema.safeParse(data).data;
  if (!refusal) return '';
  const reason = [refusal.error, refusal.error_description].filter(Boolean).join(': ');
  return reason && ` (${masker.and([refusal.access_token]).excerpt(Buffer.from(reason), REASON_BYTES)})`;
}

function plainAdapter(timeoutMs: number): AxiosAdapter {
  // axios's own `timeout` would let a body drip for ever.
  const signal = AbortSignal.timeout(timeoutMs);
  const limits = { signal, proxy: false, maxRedirects: 0, maxContentLength: MOST_RESPONSE_BYTES } as const;
  return (config) =>
    axios
      .getAdapter('http')({ ...config, ...limits })
      .catch(({ message, code }: NodeJS.ErrnoException) => {
        const reason = signal.aborted ? `No answer within ${timeoutMs / 1000}s` : message || code;
        // The error itself holds the request, with its secret.
        throw new TokenError(`The token request failed: ${reason}`);
      });
}

/** axios's own adapter would know nothing of the address guard. */
function guardedAdapter(http: HttpClient, timeoutMs: number): AxiosAdapter {
  return async (config) => {
    const request = {
      url: new URL(config.url!),
      headers: () => Object.entries(config.headers.toJSON(true)).flat(),
      body: Buffer.from(config.data as string),
      timeoutMs,
      maxResponseBytes: MOST_RESPONSE_BYTES,
    };
    const answer = await new Promise<Answer | Error>((onAnswer) => http.post({ ...request, onAnswer }));
    if (answer instanceof Error) throw answer;
    if (answer.kind === 'unreachable') throw new TokenError(`The token request failed: ${answer.message}`);
    const { status, body } = answer;
    if (body.length > MOST_RESPONSE_BYTES) {
      throw new TokenError(`The token server answered ${status} with over ${MOST_RESPONSE_BYTES / 1024} KiB`);
    }
    return { status, statusText: '', headers: {}, data: new TextDecoder().decode(body), config };
  };
}

import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Webhook } from 'standardwebhooks';
import { MAX_EVENT_BYTES } from '#domain/event.js';
import { SECRET_PREFIX } from '#domain/signing.js';
import type { Service } from '#runtime/http-server.js';
import { UserError } from '#runtime/user-error.js';

/** Room for the largest event with its envelope. */
const MAX_BODY_BYTES = 2 * MAX_EVENT_BYTES;

export interface ReceivedWebhook {
  path: string | undefined;
  id: string | undefined;
  type: string | undefined;
  attempt: string | undefined;
  body: Buffer;
  verdict: { kind: 'verified' | 'unchecked' } | { kind: 'refused'; why: string };
  status: number;
}

interface ReceiverOptions {
  host: string;
  port: number;
  /** What to do when the port cannot be had. */
  portAdvice: string;
  secret: string | undefined;
  headerPrefix: string;
  /** The status for a webhook that is not refused. Default 204. */
  answer?: (webhook: Omit<ReceivedWebhook, 'status'>) => number;
  onWebhook: (webhook: ReceivedWebhook) => void;
}

/** Receives webhooks on any path, and verifies them as a customer would: with Standard Webhooks' library. */
export async function startReceiver(options: ReceiverOptions): Promise<Service> {
  const { host, port, secret, headerPrefix, answer = () => 204, onWebhook } = options;
  const verifier = secret === undefined ? undefined : createVerifier(secret);

  async function receive(request: IncomingMessage): Promise<number> {
    const headers = request.headers as Record<string, string>;
    const body = await readBody(request);
    const webhook = {
      path: request.url,
      id: headers['webhook-id'],
      type: headers[`${headerPrefix}event-type`],
      attempt: headers[`${headerPrefix}attempt`],
      body: body ?? Buffer.alloc(0),
      verdict: body
        ? verify(verifier, body, headers)
        : ({ kind: 'refused', why: 'body over 2 MiB' } as const),
    };
    const status = !body ? 413 : webhook.verdict.kind === 'refused' ? 401 : answer(webhook);
    onWebhook({ ...webhook, status });
    return status;
  }

  const server = createServer((request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405, { allow: 'POST' }).end();
    receive(request).then(
      (status) => response.writeHead(status).end(),
      () => response.destroy(),
    );
  });
  await once(server.listen(port, host), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'it is in use' : code;
    throw new UserError(`Cannot listen on ${host}:${port} (${cause}); ${options.portAdvice}`);
  });
  return {
    url: `http://${host.includes(':') ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function createVerifier(secret: string): Webhook {
  try {
    if (secret === '') throw new Error('An unset shell variable must not turn verifying off');
    return secret.startsWith(SECRET_PREFIX)
      ? new Webhook(secret)
      : new Webhook(Buffer.from(secret), { format: 'raw' });
  } catch {
    throw new UserError(
      `--secret must be the endpoint's whole secret: ${SECRET_PREFIX} and base64, or plain text`,
    );
  }
}

function verify(
  verifier: Webhook | undefined,
  body: Buffer,
  headers: Record<string, string>,
): ReceivedWebhook['verdict'] {
  if (!verifier) return { kind: 'unchecked' };
  try {
    verifier.verify(body, headers, { jsonParse: false });
    return { kind: 'verified' };
  } catch (error) {
    return { kind: 'refused', why: `bad signature: ${(error as Error).message}` };
  }
}

/** Nothing for a body that is too large, which is still read to its end so that the sender gets its answer. */
async function readBody(request: IncomingMessage): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= MAX_BODY_BYTES) chunks.push(chunk);
  }
  return bytes <= MAX_BODY_BYTES ? Buffer.concat(chunks) : undefined;
}

import type { Dispatcher } from 'undici';
import type { Connection } from './connection.js';
import type { ConnectionPool } from './connection-pool.js';
import { describeFailure, isClosedByReceiver, isOwnFault, type Failure } from './failures.js';
import { DnsError } from './name-resolver.js';
import { Overdue } from './overdue.js';
import type { Route } from './tls-identity.js';

const overdue = new Overdue();

export interface OutgoingRequest extends Route {
  /** Names and values in turn. Asked for as the request leaves, so that nothing holds them while it is open. */
  headers(): string[];
  body: Buffer;
  /** One deadline for everything from the name lookup to the end of the body. */
  timeoutMs: number;
  /** How much of the timeout earlier requests of the same attempt have used. */
  spentMs?: number;
  /** Reading stops, and the connection closes, past this many bytes of the response body. */
  maxResponseBytes: number;
  /** What the receiver does is an answer. An error is a fault of Hookrail's own. */
  onAnswer(answer: Answer | Error): void;
}

export type ResponseHeaders = Record<string, string | string[] | undefined>;

/** Once a status has come it decides, whatever becomes of the body. */
export type Answer =
  | { kind: 'response'; status: number; headers: ResponseHeaders; body: Buffer }
  | ({ kind: 'unreachable' } & Failure);

export type Settle = (request: OutgoingRequest, answer: Answer | Error) => void;

/** One POST and its answer. It follows no redirect and decompresses nothing. */
export class Exchange {
  private connection: Connection;
  private readonly deadline: NodeJS.Timeout;
  private status = 0;
  private headers: ResponseHeaders | undefined;
  private chunks: Buffer[] | undefined;
  private bytes = 0;
  private isOver = false;

  constructor(
    private readonly pool: ConnectionPool,
    private readonly request: OutgoingRequest,
    private readonly settle: Settle,
  ) {
    this.connection = pool.take(request);
    const leftMs = Math.max(1, request.timeoutMs - Math.floor(request.spentMs ?? 0));
    this.deadline = setTimeout(Exchange.onDeadline, leftMs, this);
  }

  private static readonly onDeadline = (exchange: Exchange) => overdue.add(() => exchange.timeOut());

  send(): void {
    const { url, body } = this.request;
    this.connection.awaitsStatus = true;
    try {
      const options = {
        method: 'POST',
        path: url.pathname + url.search,
        headers: this.request.headers(),
        body,
      };
      this.connection.client.dispatch(options, this satisfies Dispatcher.DispatchHandler);
    } catch (error) {
      this.end(false);
      this.settle(this.request, error as Error);
    }
  }

  onRequestStart(): void {}

  onResponseStart(controller: Dispatcher.DispatchController, status: number, headers: ResponseHeaders): void {
    // undici made this list at the connection's last answer. Old by now, it would keep its contents alive.
    if (Array.isArray(controller.rawHeaders)) controller.rawHeaders.length = 0;
    if (status < 200) return;
    this.connection.awaitsStatus = false;
    this.status = status;
    this.headers = headers;
  }

  onResponseData(_: unknown, chunk: Buffer): void {
    if (this.isOver) return;
    if (this.chunks) this.chunks.push(chunk);
    else this.chunks = [chunk];
    this.bytes += chunk.length;
    if (this.bytes > this.request.maxResponseBytes) this.respond(false);
  }

  onResponseEnd(): void {
    this.respond(true);
  }

  onResponseError(_: unknown, error: Error): void {
    if (this.isOver) return;
    if (this.status) return this.respond(false);
    if (this.connection.isReused && isClosedByReceiver(error)) {
      // The receiver closed an idle connection just as it was taken. The new one is not reused, so this is once.
      this.pool.discard(this.connection);
      this.connection = this.pool.open(this.request);
      return this.send();
    }
    this.end(false);
    if (isOwnFault(error)) this.settle(this.request, error);
    else
      this.settle(this.request, {
        kind: 'unreachable',
        ...describeFailure(error, this.request.identity !== undefined),
      });
  }

  private timeOut(): void {
    if (this.isOver) return;
    if (this.status) return this.respond(false);
    this.end(false);
    const { url, timeoutMs } = this.request;
    const failure: Failure = this.connection.isResolving
      ? describeFailure(new DnsError(url.hostname, 'ETIMEOUT'))
      : { code: 'TIMEOUT', message: `No answer within the timeout of ${timeoutMs / 1000}s` };
    this.settle(this.request, { kind: 'unreachable', ...failure });
  }

  private respond(isComplete: boolean): void {
    if (this.isOver) return;
    const { status, headers = {}, chunks = [] } = this;
    // After a slow answer this object is in the old generation, and would drag the response there too.
    this.headers = this.chunks = undefined;
    this.end(isComplete && headers.connection !== 'close');
    this.settle(this.request, {
      kind: 'response',
      status,
      headers,
      body: chunks.length === 1 ? chunks[0]! : Buffer.concat(chunks),
    });
  }

  private end(isReusable: boolean): void {
    this.isOver = true;
    clearTimeout(this.deadline);
    if (isReusable) this.pool.keep(this.connection);
    else this.pool.discard(this.connection);
  }
}

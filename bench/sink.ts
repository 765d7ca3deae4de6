import { once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { createServer as createSecureServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import type { Certificate } from '../test/support/certificates.js';
import { until } from '../test/support/until.js';

const SLOW_MS = 200;
const FLAKY_SHARE = 0.3;
const LONGEST_RUN_MS = 400_000;
const MARK = Buffer.from('"n":');
const OPTIONS = { keepAliveTimeout: 60_000, requestTimeout: 0 };

/**
 * How a receiver answers. It is the first part of the URL's path. `flooded` is slow, and is not timed.
 * `closing` keeps no connection alive, `flaky` fails 30% of attempts, and `recovering` every first one.
 */
export type Manner = 'quick' | 'slow' | 'hanging' | 'flooded' | 'closing' | 'flaky' | 'recovering';

/** The receiver of every workload. It times each distinct delivery from the call that published its event. */
export class Sink {
  latencies: number[] = [];
  arrivedAt: number[] = [];
  lastArrival = 0;
  /** Since it started. */
  total = 0;
  private readonly startedAt: number[] = [];
  private readonly seen = new Set<string>();
  private readonly servers: Server[] = [];

  /** Answers with the port. */
  async listen(certificate?: Certificate): Promise<number> {
    const server = certificate
      ? createSecureServer({ ...OPTIONS, ...certificate }, this.receive)
      : createServer(OPTIONS, this.receive);
    this.servers.push(server);
    await once(server.listen({ port: 0, host: '127.0.0.1', backlog: 8192 }), 'listening');
    return (server.address() as AddressInfo).port;
  }

  /** Numbers an event that is about to be published. Its data must start with `{"n":NUMBER,`. */
  expect(): number {
    return this.startedAt.push(performance.now()) - 1;
  }

  reset(): void {
    this.latencies = [];
    this.arrivedAt = [];
    this.seen.clear();
  }

  async arrivals(count: number): Promise<void> {
    await until(`${count} deliveries`, () => this.latencies.length >= count, LONGEST_RUN_MS);
  }

  close(): void {
    for (const server of this.servers) server.close().closeAllConnections();
  }

  private readonly receive = (request: IncomingMessage, response: ServerResponse) => {
    let head: Buffer | undefined;
    request
      .on('data', (chunk: Buffer) => {
        if (!head || head.length < 512) head = head ? Buffer.concat([head, chunk]) : chunk;
      })
      .on('end', () => {
        const start = head!.indexOf(MARK) + MARK.length;
        this.answer(request, Number.parseInt(head!.toString('latin1', start, start + 12)), response);
      });
  };

  private answer({ url, headers }: IncomingMessage, number: number, response: ServerResponse): void {
    const manner = url!.slice(1, url!.indexOf('/', 1)) as Manner;
    if (manner === 'hanging') return;
    const isRefused =
      manner === 'recovering'
        ? headers['webhook-attempt'] === '1'
        : manner === 'flaky' && Math.random() < FLAKY_SHARE;
    // Such a delivery is timed from its failure, which shows how late its retry is.
    if (isRefused && manner === 'recovering') this.startedAt[number] = performance.now();
    if (isRefused) return void response.writeHead(500).end('{"error":"The order service is away"}');

    if (manner !== 'flooded') this.arrive(url!, number);
    if (manner === 'closing') response.setHeader('connection', 'close');
    if (manner === 'slow' || manner === 'flooded') setTimeout(() => response.end('ok'), SLOW_MS);
    else response.end('ok');
  }

  private arrive(path: string, number: number): void {
    const before = this.seen.size;
    if (this.seen.add(`${number}${path}`).size === before) return;
    this.total++;
    this.lastArrival = performance.now();
    this.arrivedAt.push(this.lastArrival);
    this.latencies.push(this.lastArrival - this.startedAt[number]!);
  }
}

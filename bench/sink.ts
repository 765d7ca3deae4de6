import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { until } from '../test/support/until.js';

const SLOW_MS = 200;
const LONGEST_RUN_MS = 240_000;
const MARK = Buffer.from('"n":');

/** How a receiver answers. It is the first part of the URL's path. `flooded` is slow, and is not timed. */
export type Manner = 'quick' | 'slow' | 'hanging' | 'flooded';

/** The receiver of every workload. It times each distinct delivery from the call that published its event. */
export class Sink {
  latencies: number[] = [];
  arrivedAt: number[] = [];
  lastArrival = 0;
  private readonly publishedAt: number[] = [];
  private readonly seen = new Set<string>();

  private readonly server = createServer(
    { keepAliveTimeout: 60_000, requestTimeout: 0 },
    (request, response) => {
      let head: Buffer | undefined;
      request
        .on(
          'data',
          (chunk: Buffer) =>
            (head = head ? Buffer.concat([head, chunk.subarray(0, 512 - head.length)]) : chunk),
        )
        .on('end', () => {
          const path = request.url!;
          if (path.startsWith('/hanging')) return;
          if (!path.startsWith('/flooded')) this.arrive(path, head!);
          if (!path.startsWith('/quick')) setTimeout(() => response.end('ok'), SLOW_MS);
          else response.end('ok');
        });
    },
  );

  async listen(): Promise<string> {
    await once(this.server.listen({ port: 0, host: '127.0.0.1', backlog: 8192 }), 'listening');
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  /** Numbers an event that is about to be published. Its data must start with `{"n":NUMBER,`. */
  expect(): number {
    return this.publishedAt.push(performance.now()) - 1;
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
    this.server.close().closeAllConnections();
  }

  private arrive(path: string, body: Buffer): void {
    const start = body.indexOf(MARK) + MARK.length;
    const number = Number.parseInt(body.toString('latin1', start, start + 12));
    const before = this.seen.size;
    if (this.seen.add(`${number}${path}`).size === before) return;
    this.lastArrival = performance.now();
    this.arrivedAt.push(this.lastArrival);
    this.latencies.push(this.lastArrival - this.publishedAt[number]!);
  }
}

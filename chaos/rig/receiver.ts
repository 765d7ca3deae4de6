import { EventEmitter, once } from 'node:events';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { Webhook } from 'standardwebhooks';
import { LOOPBACK } from '#local-stack/ports.js';
import { now, type Ledger, type ReceivedRequest } from '../ledger.js';
import type { Behaviour, Customers, Endpoint } from './customers.js';
import { dataOf } from './load.js';

/** Ordered ones take a moment, so that two requests at once would show. */
const ANSWER_MS: Partial<Record<Behaviour, number>> = { slow: 1200, ordered: 10, fragile: 10 };
/** The library allows five minutes, which would let a shifted clock through. */
const MOST_TIMESTAMP_ERROR_MS = 60_000;

const statusBy: Record<Behaviour, (request: ReceivedRequest) => number> = {
  healthy: () => 200,
  slow: () => 200,
  // One failure waits on the 1s rung, and a second on the 5s rung.
  flaky: ({ attempt, event }) => (attempt <= 1 + (event % 2) ? 500 : 200),
  broken: () => 500,
  // Some hold back their key for one wait, and a few until they run out of attempts.
  ordered: ({ attempt, event }) => (event % 200 === 0 || (event % 10 === 0 && attempt === 1) ? 500 : 200),
  fragile: () => 200,
};

/** Every endpoint's receiver. It writes each request in the ledger, and announces it before answering. */
export class Receiver extends EventEmitter<{ request: [ReceivedRequest, Behaviour] }> {
  /** Endpoints that fail for now, whatever their behaviour. */
  readonly down = new Set<string>();
  private readonly verifiers = new Map<Endpoint, Webhook>();
  private readonly servers: Server[] = [];

  constructor(
    private readonly customers: Customers,
    private readonly ledger: Ledger,
  ) {
    super();
  }

  /**
   * Opens a port for one endpoint, and answers with its origin. Node accepts one connection for each port in
   * each turn of its loop, so on a shared port a burst of new connections would wait for seconds.
   */
  async listen(): Promise<string> {
    // An idle connection stays open, since closing one as it is reused makes the sender repeat its request.
    const server = createServer({ keepAliveTimeout: 0 }, (request, response) => {
      const chunks: Buffer[] = [];
      request.on('data', (chunk: Buffer) => chunks.push(chunk));
      request.on('end', () => this.receive(request, Buffer.concat(chunks).toString(), response));
    });
    this.servers.push(server);
    await once(server.listen(0, LOOPBACK), 'listening');
    return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}`;
  }

  close(): void {
    for (const server of this.servers) server.close().closeAllConnections();
  }

  private receive(message: IncomingMessage, body: string, response: ServerResponse): void {
    const endpoint = this.customers.endpoints.get(message.url!);
    const headers = message.headers as Record<string, string>;
    const sender = Number(/x-process-(\d+)-attempt/.exec(Object.keys(headers).join())?.[1]);
    const event = Number(headers[`x-process-${sender}-event-id`]);
    if (!endpoint || !this.ledger.events[event]) {
      this.ledger.incidents.push(`A request for no known event or endpoint: ${message.url} ${body}`);
      return void response.writeHead(404).end();
    }

    const arrivedAt = now();
    const request: ReceivedRequest = {
      event,
      endpoint: endpoint.id,
      webhookId: headers['webhook-id']!,
      attempt: Number(headers[`x-process-${sender}-attempt`]),
      sender,
      isAuthentic: body.endsWith(`"data":${dataOf(event)}}`) && this.isSigned(endpoint, headers, body),
      arrivedAt,
      answeredAt: arrivedAt,
      status: null,
    };
    this.ledger.requests.push(request);
    this.emit('request', request, endpoint.behaviour);

    const answer = () => {
      request.answeredAt = now();
      // A receiver that has the request acts on it, whether or not its sender is still there.
      request.status = this.down.has(endpoint.id) ? 503 : statusBy[endpoint.behaviour](request);
      response.writeHead(request.status).end();
    };
    const delayMs = ANSWER_MS[endpoint.behaviour];
    if (delayMs) setTimeout(answer, delayMs);
    else answer();
  }

  private isSigned(endpoint: Endpoint, headers: Record<string, string>, body: string): boolean {
    if (!this.verifiers.has(endpoint)) this.verifiers.set(endpoint, new Webhook(endpoint.secret));
    try {
      this.verifiers.get(endpoint)!.verify(body, headers);
      return Math.abs(Number(headers['webhook-timestamp']) * 1000 - now()) < MOST_TIMESTAMP_ERROR_MS;
    } catch {
      return false;
    }
  }
}

import { ConnectionPool } from './connection-pool.js';
import { Destinations, type EgressSettings } from './destinations.js';
import { Exchange, type Answer, type OutgoingRequest, type Settle } from './exchange.js';
import { LONGEST_LOOKUP_MS } from './name-resolver.js';

/**
 * Every request to a customer's server goes through here, to undici. Token requests come by way of axios.
 * Deliveries do not: its stock adapter costs four times the CPU, and even its core adds a twentieth.
 */
export class HttpClient {
  private readonly destinations: Destinations;
  private readonly pool: ConnectionPool;
  private isDnsDown = false;
  private dnsLastDownAt = -Infinity;

  constructor(settings: EgressSettings, maxSockets: number) {
    this.destinations = new Destinations(settings);
    this.pool = new ConnectionPool(this.destinations, maxSockets);
  }

  /**
   * The request itself takes the answer. Whatever waits on thousands of slow receivers outlives the young
   * generation, so promises and closures there would cost a sixth of the sender's time.
   */
  post(request: OutgoingRequest): void {
    new Exchange(this.pool, request, this.settle).send();
  }

  /** Throws while the outage of DNS that a request ran into goes on. */
  async assertReady(): Promise<void> {
    if (this.isDnsDown) await this.checkDns();
  }

  /** Throws while the egress proxy is down or refuses the credentials. */
  async assertProxyReady(): Promise<void> {
    await this.destinations.proxy?.assertReady();
  }

  close(): void {
    this.pool.close();
    this.destinations.close();
  }

  /** A failure counts against the receiver only if Hookrail's own DNS and proxy are working. */
  private readonly settle: Settle = (request, answer) => {
    const { proxy } = this.destinations;
    const isProxySuspect = proxy && mayBeProxyFailure(answer);
    const check = isDnsFailure(answer) ? this.blameDns() : isProxySuspect && proxy.assertAnswering();
    if (!check) return request.onAnswer(answer);
    check.then(
      () => request.onAnswer(answer),
      (error: Error) => request.onAnswer(error),
    );
  };

  private async blameDns(): Promise<void> {
    await this.checkDns();
    // Requests share lookups, so one made after an outage can still fail by a lookup made during it.
    if (performance.now() - this.dnsLastDownAt < LONGEST_LOOKUP_MS)
      throw new Error('No name server answered');
  }

  private async checkDns(): Promise<void> {
    this.isDnsDown = !(await this.destinations.resolver.areServersAnswering());
    if (!this.isDnsDown) return;
    this.dnsLastDownAt = performance.now();
    throw new Error('No name server answers');
  }
}

const isDnsFailure = (answer: Answer | Error) =>
  !(answer instanceof Error) && answer.kind === 'unreachable' && answer.code === 'DNS_ERROR';

/** A proxy that dies or freezes looks just like a receiver that does. */
const mayBeProxyFailure = (answer: Answer | Error) =>
  !(answer instanceof Error) && answer.kind === 'unreachable' && answer.code !== 'ADDRESS_FORBIDDEN';

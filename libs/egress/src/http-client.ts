import { ConnectionPool } from './connection-pool.js';
import { Destinations, type EgressSettings } from './destinations.js';
import { Exchange, type Answer, type OnAnswer, type OutgoingRequest } from './exchange.js';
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
   * The answer comes by a callback. Promises that wait on thousands of slow receivers outlive the young
   * generation with all that they hold, which cost a sixth of the sender's time.
   */
  post(request: OutgoingRequest, onAnswer: OnAnswer): void {
    const { proxy } = this.destinations;
    const unlessOwnFault: OnAnswer = (answer) => {
      if (isDnsFailure(answer)) this.blameDns().then(() => onAnswer(answer), onAnswer);
      else if (proxy && mayBeProxyFailure(answer))
        proxy.assertAnswering().then(() => onAnswer(answer), onAnswer);
      else onAnswer(answer);
    };
    new Exchange(this.pool, request, unlessOwnFault).send();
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

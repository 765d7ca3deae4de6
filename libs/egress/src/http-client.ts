import { Axios, type AxiosAdapter, type AxiosResponse } from 'axios';
import { ConnectionPool } from './connection-pool.js';
import { Destinations, type EgressSettings } from './destinations.js';
import { Exchange, type Answer, type OutgoingRequest } from './exchange.js';
import { LONGEST_LOOKUP_MS } from './name-resolver.js';

/**
 * Every request to a customer's server goes through here. axios runs bare, over an adapter that calls
 * undici: its stock adapter costs four times the CPU, and has no deadline for a whole response.
 */
export class HttpClient {
  private readonly destinations: Destinations;
  private readonly pool: ConnectionPool;
  private readonly axios: Axios;
  private isDnsDown = false;
  private dnsLastDownAt = -Infinity;

  constructor(settings: EgressSettings, maxSockets: number) {
    this.destinations = new Destinations(settings);
    this.pool = new ConnectionPool(this.destinations, maxSockets);
    const adapter: AxiosAdapter = (config) =>
      new Promise((resolve, reject) => {
        const respond = (data: Answer) => resolve({ data, config } as AxiosResponse<Answer>);
        new Exchange(this.pool, (config.data as Opaque).request, respond, reject);
      });
    this.axios = new Axios({ adapter });
  }

  /** What the receiver does is an answer. Only Hookrail's own faults throw. */
  post(request: OutgoingRequest): Promise<Answer> {
    return this.axios
      .request<Answer>({ method: 'post', data: new Opaque(request) })
      .then(this.unlessDnsIsDown);
  }

  /** Throws while the outage of DNS that a request ran into goes on. */
  async assertReady(): Promise<void> {
    if (this.isDnsDown) await this.checkDns();
  }

  close(): void {
    this.pool.close();
    this.destinations.close();
  }

  private readonly unlessDnsIsDown = ({ data: answer }: AxiosResponse<Answer>) =>
    answer.kind === 'unreachable' && answer.code === 'DNS_ERROR'
      ? this.blameDns().then(() => answer)
      : answer;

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

/** axios copies plain objects deeply, and drops headers that are named like HTTP methods. */
class Opaque {
  constructor(readonly request: OutgoingRequest) {}
}

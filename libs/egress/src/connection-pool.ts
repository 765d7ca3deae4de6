import { Connection } from './connection.js';
import type { Destinations } from './destinations.js';
import { routeKey, type Route } from './tls-identity.js';

/**
 * Kept-alive connections by origin and identity, bounded over all of them. undici's own pool searches all
 * of its connections for each request, and cannot be asked for a new one.
 */
export class ConnectionPool {
  private readonly idleByKey = new Map<string, Connection[]>();
  /** Longest idle first. */
  private readonly idle = new Set<Connection>();
  private busy = 0;

  constructor(
    private readonly destinations: Destinations,
    private readonly maxSockets: number,
  ) {}

  /** The most recently used connection, which lets the others go idle and close. */
  take(route: Route): Connection {
    const connection = this.idleByKey.get(routeKey(route))?.at(-1);
    if (!connection) return this.open(route);
    this.forget(connection);
    this.busy++;
    return connection;
  }

  open(route: Route): Connection {
    if (++this.busy + this.idle.size > this.maxSockets) {
      const [longestIdle] = this.idle;
      if (longestIdle) this.closeIdle(longestIdle);
    }
    const connection = new Connection(route, this.destinations);
    connection.client.on('disconnect', () => this.closeIdle(connection));
    return connection;
  }

  keep(connection: Connection): void {
    this.busy--;
    connection.isReused = true;
    this.idle.add(connection);
    const others = this.idleByKey.get(connection.key);
    if (others) others.push(connection);
    else this.idleByKey.set(connection.key, [connection]);
  }

  discard(connection: Connection): void {
    this.busy--;
    connection.close();
  }

  close(): void {
    for (const connection of this.idle) this.closeIdle(connection);
  }

  private closeIdle(connection: Connection): void {
    if (this.forget(connection)) connection.close();
  }

  private forget(connection: Connection): boolean {
    if (!this.idle.delete(connection)) return false;
    const { key } = connection;
    const others = this.idleByKey.get(key)!;
    others.splice(others.lastIndexOf(connection), 1);
    if (others.length === 0) this.idleByKey.delete(key);
    return true;
  }
}

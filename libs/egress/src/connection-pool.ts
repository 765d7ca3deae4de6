import { Connection } from './connection.js';
import type { Destinations } from './destinations.js';

/**
 * Kept-alive connections by origin, bounded over all origins. undici's own pool searches all of its
 * connections for each request, and cannot be asked for a new one.
 */
export class ConnectionPool {
  private readonly idleByOrigin = new Map<string, Connection[]>();
  /** Longest idle first. */
  private readonly idle = new Set<Connection>();
  private busy = 0;

  constructor(
    private readonly destinations: Destinations,
    private readonly maxSockets: number,
  ) {}

  /** The most recently used connection, which lets the others go idle and close. */
  take(url: URL): Connection {
    const connection = this.idleByOrigin.get(url.origin)?.at(-1);
    if (!connection) return this.open(url);
    this.forget(connection);
    this.busy++;
    return connection;
  }

  open(url: URL): Connection {
    if (++this.busy + this.idle.size > this.maxSockets) {
      const [longestIdle] = this.idle;
      if (longestIdle) this.closeIdle(longestIdle);
    }
    const connection = new Connection(url, this.destinations);
    connection.client.on('disconnect', () => this.closeIdle(connection));
    return connection;
  }

  keep(connection: Connection): void {
    this.busy--;
    connection.isReused = true;
    this.idle.add(connection);
    const others = this.idleByOrigin.get(connection.url.origin);
    if (others) others.push(connection);
    else this.idleByOrigin.set(connection.url.origin, [connection]);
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
    const { origin } = connection.url;
    const others = this.idleByOrigin.get(origin)!;
    others.splice(others.lastIndexOf(connection), 1);
    if (others.length === 0) this.idleByOrigin.delete(origin);
    return true;
  }
}

import { connect as connectTcp, isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectTls, createSecureContext, type SecureContext } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { Client, type buildConnector } from 'undici';
import { hostOf, type Destinations } from './destinations.js';
import { routeKey, type Route, type TlsIdentity } from './tls-identity.js';

/** Marks an error met during the TLS handshake. */
export class TlsError extends Error {}

const CONTINUE = 'HTTP/1.1 100';
const STATUS_AT = CONTINUE.indexOf('100');
const DIGIT_ONE = 0x31;

const tlsSessions = new LRUCache<string, Buffer>({ max: 2000 });
/** Building a context reads every trusted certificate, so connections without an identity share one. */
let secureContext: SecureContext | undefined;

/** One HTTP connection, which only ever opens sockets to addresses that the guard has passed. */
export class Connection {
  readonly client: Client;
  /** Only requests with this key may use the connection, or resume its TLS session. */
  readonly key: string;
  private readonly url: URL;
  private readonly identity: TlsIdentity | undefined;
  /** Whether the current socket has carried a request, so that the receiver may be about to close it. */
  isReused = false;
  isResolving = false;
  /** From each request until its final status. */
  awaitsStatus = false;
  private socket: Socket | undefined;
  private tunnelling: AbortController | undefined;

  constructor(
    route: Route,
    private readonly destinations: Destinations,
  ) {
    this.key = routeKey(route);
    this.url = route.url;
    this.identity = route.identity;
    this.client = new Client(route.url.origin, {
      // The request's one deadline covers all of these.
      headersTimeout: 0,
      bodyTimeout: 0,
      keepAliveMaxTimeout: 30_000,
      connect: (_, connected) => void this.open(connected).catch((error: Error) => connected(error, null)),
    });
  }

  close(): void {
    this.client.destroy(() => {});
    this.tunnelling?.abort();
    this.socket?.destroy();
  }

  private async open(connected: buildConnector.Callback): Promise<void> {
    const { url, key, identity } = this;
    this.isReused = false;
    this.isResolving = true;
    const addresses = await this.destinations.addressesOf(url);
    this.isResolving = false;
    if (this.client.destroyed) throw new Error('Closed before connecting');

    // Node skips this for a literal host, which is then the very address that was checked.
    const lookup: LookupFunction = (_, __, found) =>
      process.nextTick(
        found,
        null,
        addresses.map((address) => ({ address, family: isIP(address) })),
      );
    const isSecure = url.protocol === 'https:';
    const host = hostOf(url);
    const port = Number(url.port || (isSecure ? 443 : 80));
    const { proxy } = this.destinations;
    const tunnel =
      proxy && (await proxy.tunnel(addresses, port, (this.tunnelling = new AbortController()).signal));
    if (tunnel && !isSecure) return this.handOver((this.socket = tunnel), connected);
    // Through a tunnel, the host is only what the certificate is checked against.
    const options = { host, port, lookup, autoSelectFamily: true, socket: tunnel };

    const socket = (this.socket = isSecure
      ? connectTls({
          ...options,
          servername: isIP(host) ? undefined : host,
          ALPNProtocols: ['http/1.1'],
          secureContext: identity?.context ?? (secureContext ??= createSecureContext()),
          session: tlsSessions.get(key),
        }).on('session', (session) => tlsSessions.set(key, session))
      : connectTcp(options));

    let isShakingHands = tunnel !== undefined;
    await new Promise((resolve, reject) => {
      socket
        .setNoDelay(true)
        .once('connect', () => (isShakingHands = isSecure))
        .once(isSecure ? 'secureConnect' : 'connect', resolve)
        .once('close', () => reject(new Error('Closed while connecting')))
        .on('error', (error) =>
          reject(isShakingHands ? new TlsError(error.message, { cause: error }) : error),
        );
    });
    this.handOver(socket, connected);
  }

  private handOver(socket: Socket, connected: buildConnector.Callback): void {
    this.tolerateContinue(socket);
    connected(null, socket);
  }

  /** Some servers send `100 Continue` unasked, on which undici gives up. It passes over a 102 as it should. */
  private tolerateContinue(socket: Socket): void {
    const read = socket.read.bind(socket);
    socket.read = (size) => {
      const chunk = read(size) as Buffer | null;
      if (
        this.awaitsStatus &&
        chunk?.[STATUS_AT] === DIGIT_ONE &&
        chunk.toString('latin1', 0, 12) === CONTINUE
      ) {
        chunk.write('102', STATUS_AT);
      }
      return chunk;
    };
  }
}

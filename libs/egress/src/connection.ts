import { connect as connectTcp, isIP, type LookupFunction, type Socket } from 'node:net';
import { connect as connectTls, createSecureContext, type SecureContext } from 'node:tls';
import { LRUCache } from 'lru-cache';
import { Client } from 'undici';
import { ADDRESS_TIMEOUT_MS } from '#domain/address-timeout.js';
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
      connect: (_, connected) =>
        void this.open()
          .then((socket) => connected(null, this.tolerateContinue(socket)))
          .catch((error: Error) => connected(error, null)),
    });
  }

  close(): void {
    this.client.destroy(() => {});
    this.tunnelling?.abort();
    this.socket?.destroy();
  }

  private async open(): Promise<Socket> {
    // undici asks again whenever a socket ends before the request is written, and would do so until the deadline.
    if (this.socket && !this.isReused)
      throw Object.assign(new Error('Closed unused'), { code: 'ECONNRESET' });
    this.isReused = false;
    this.isResolving = true;
    const addresses = await this.destinations.addressesOf(this.url);
    this.isResolving = false;

    const session = tlsSessions.get(this.key);
    try {
      return await this.connect(addresses, session);
    } catch (error) {
      if (!session || !(error instanceof TlsError)) throw error;
      // Some servers break off when offered a session, and so would never replace it.
      tlsSessions.delete(this.key);
      return this.connect(addresses);
    }
  }

  private async connect(addresses: string[], session?: Buffer): Promise<Socket> {
    const { url, key, identity } = this;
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
    if (tunnel && !isSecure) return (this.socket = tunnel);
    // Through a tunnel, the host is only what the certificate is checked against.
    const options = {
      host,
      port,
      lookup,
      socket: tunnel,
      autoSelectFamily: true,
      autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT_MS,
    };

    const socket = (this.socket = isSecure
      ? connectTls({
          ...options,
          servername: isIP(host) ? undefined : host,
          ALPNProtocols: ['http/1.1'],
          secureContext: identity?.context ?? (secureContext ??= createSecureContext()),
          session,
        }).on('session', (next) => tlsSessions.set(key, next))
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
    return socket;
  }

  /** Some servers send `100 Continue` unasked, on which undici gives up. It passes over a 102 as it should. */
  private tolerateContinue(socket: Socket): Socket {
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
    return socket;
  }
}

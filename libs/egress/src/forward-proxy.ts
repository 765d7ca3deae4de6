import { request as requestHttp, type IncomingMessage, type RequestOptions } from 'node:http';
import { request as requestHttps } from 'node:https';
import { isIP, isIPv6, type Socket } from 'node:net';
import { ADDRESS_TIMEOUT_MS } from '#domain/address-timeout.js';
import type { ProxyAddress } from '#runtime/proxy-settings.js';

/** Well within the margin of a lease, since an attempt may wait for it. */
const PROBE_TIMEOUT_MS = 3000;
/** Waiting deliveries try again each second, so a refusal that still matters is never this old. */
const REFUSAL_LASTS_MS = 10_000;
/** tinyproxy answers wrong credentials with 401. */
const REFUSES_LOGIN = new Set([401, 407]);
const REFUSAL = 'The egress proxy refuses the credentials in HOOKRAIL_EGRESS_PROXY';

/** The proxy is down or will not serve Hookrail, for which no receiver is to blame. */
export class ProxyError extends Error {}

/** The proxy works, but cannot or may not reach the receiver. The message is fit for the delivery log. */
export class TunnelError extends Error {}

/** An HTTP proxy that is given addresses and never names, so it cannot resolve its way around the guard. */
export class ForwardProxy {
  private probing: Promise<void> | undefined;
  private refusedAt = -Infinity;

  constructor(private readonly address: ProxyAddress) {}

  /** A tunnel to the first of the addresses that the proxy can reach. */
  async tunnel(addresses: string[], port: number, signal: AbortSignal): Promise<Socket> {
    let lastStatus: number | undefined;
    for (const address of addresses) {
      const path = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
      const answer = await this.connect(path, signal, address === addresses.at(-1));
      if (!answer) continue;
      const { status, socket } = answer;
      const isRefused = REFUSES_LOGIN.has(status);
      this.refusedAt = isRefused ? performance.now() : -Infinity;
      if (status >= 200 && status < 300) return socket;
      socket.destroy();
      if (isRefused) throw new ProxyError(REFUSAL);
      lastStatus = status;
    }
    const fault = lastStatus === 403 ? 'does not allow this destination' : 'could not connect';
    throw new TunnelError(`The sender's proxy ${fault} (${lastStatus ?? 'no answer'})`);
  }

  /** Throws unless the proxy answers now. Callers share one request. */
  assertAnswering(): Promise<void> {
    return (this.probing ??= this.probe().finally(() => (this.probing = undefined)));
  }

  async assertReady(): Promise<void> {
    // Some proxies check credentials only when asked for a tunnel.
    if (performance.now() - this.refusedAt < REFUSAL_LASTS_MS) throw new ProxyError(REFUSAL);
    await this.assertAnswering();
  }

  /** Returns nothing if a proxy that works hangs up on this destination, or stays silent about it. */
  private async connect(path: string, attempt: AbortSignal, isLast: boolean) {
    const patience = new AbortController();
    const timer = isLast ? undefined : setTimeout(() => patience.abort(), ADDRESS_TIMEOUT_MS);
    try {
      const signal = AbortSignal.any([attempt, patience.signal]);
      return await this.ask({ method: 'CONNECT', path, signal }, { host: path });
    } catch (error) {
      if (attempt.aborted || !(patience.signal.aborted || (error as Error).cause === 'ECONNRESET'))
        throw error;
      await this.assertAnswering();
      return undefined;
    } finally {
      clearTimeout(timer);
    }
  }

  /** Asks about the proxy itself. Even an error status shows that it is there. */
  private async probe(): Promise<void> {
    const { status, socket } = await this.ask(
      { method: 'OPTIONS', path: '*', signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) },
      { 'max-forwards': '0' },
    );
    socket.destroy();
    if (REFUSES_LOGIN.has(status)) throw new ProxyError(REFUSAL);
  }

  private ask(options: RequestOptions, more: Record<string, string>) {
    const { url, authorization } = this.address;
    const headers = { ...more, ...(authorization && { 'proxy-authorization': authorization }) };
    // Node would otherwise check the proxy's certificate against the Host header, which names the receiver.
    const servername = url.hostname.startsWith('[') || isIP(url.hostname) ? '' : url.hostname;
    const request = url.protocol === 'https:' ? requestHttps : requestHttp;
    return new Promise<{ status: number; socket: Socket }>((resolve, reject) => {
      const answered = (response: IncomingMessage, socket = response.socket, rest?: Buffer) => {
        // Whoever takes the socket learns of an error by its closing.
        socket.on('error', () => {});
        if (rest?.length) socket.unshift(rest);
        resolve({ status: response.statusCode!, socket });
      };
      request(url, { ...options, headers, servername, agent: false })
        .on('connect', answered)
        .on('response', answered)
        .on('error', ({ code, name }: NodeJS.ErrnoException) => {
          const cause = name === 'AbortError' ? 'ETIMEDOUT' : (code ?? name);
          reject(new ProxyError(`The egress proxy does not answer (${cause})`, { cause }));
        })
        .end();
    });
  }
}

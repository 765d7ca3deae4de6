import type { Settings } from '#runtime/settings.js';
import { AddressGuard, ForbiddenAddressError } from './address-guard.js';
import { ForwardProxy } from './forward-proxy.js';
import { DnsError, NameResolver } from './name-resolver.js';

export type EgressSettings = Pick<
  Settings,
  'HOOKRAIL_ALLOWED_NETWORKS' | 'HOOKRAIL_DNS_SERVERS' | 'HOOKRAIL_EGRESS_PROXY'
>;

/** The host of a URL, with an IPv6 literal out of its brackets. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[(.*)\]$/, '$1');

/** Decides where a URL may lead. The API asks when an endpoint is saved, and the sender at each connection. */
export class Destinations {
  private readonly guard: AddressGuard;
  readonly resolver: NameResolver;
  readonly proxy: ForwardProxy | undefined;

  constructor(settings: EgressSettings) {
    this.guard = new AddressGuard(settings.HOOKRAIL_ALLOWED_NETWORKS);
    this.resolver = new NameResolver(settings.HOOKRAIL_DNS_SERVERS);
    this.proxy = settings.HOOKRAIL_EGRESS_PROXY && new ForwardProxy(settings.HOOKRAIL_EGRESS_PROXY);
  }

  /** The addresses to connect to. Throws a `DnsError` or a `ForbiddenAddressError`. */
  async addressesOf(url: URL): Promise<string[]> {
    return this.guard.permitted(await this.resolver.resolve(hostOf(url)), url.protocol);
  }

  /** Why a URL cannot be registered, if it cannot. An HTTPS name may start to resolve later. */
  async objection(url: URL): Promise<string | undefined> {
    if (url.protocol !== 'https:' && url.protocol !== 'http:') return 'The URL must use HTTPS';
    try {
      await this.addressesOf(url);
      return undefined;
    } catch (error) {
      if (error instanceof ForbiddenAddressError) return error.message;
      if (!(error instanceof DnsError)) throw error;
      return url.protocol === 'https:' ? undefined : 'The URL must use HTTPS';
    }
  }

  close(): void {
    this.resolver.close();
  }
}

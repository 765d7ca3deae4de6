import { Resolver } from 'node:dns/promises';
import { isIP } from 'node:net';
import { LRUCache } from 'lru-cache';
import { readHostsFile } from './hosts-file.js';

/** Covers both tries of a query, the second of which waits twice as long. */
export const LONGEST_LOOKUP_MS = 10_000;
const LONGEST_TTL_MS = 30_000;
/** Some name servers never answer for one family. The other's addresses wait this long for it (RFC 8305). */
const OTHER_FAMILY_MS = 50;

export class DnsError extends Error {
  constructor(
    host: string,
    readonly code: string,
  ) {
    const cause = code === 'ENOTFOUND' || code === 'ENODATA' ? 'has no address' : 'could not be looked up';
    super(`The name ${host} ${cause} (${code})`);
  }
}

const UNANSWERED = new Set(['ETIMEOUT', 'ECONNREFUSED']);

type Records = { address: string; ttl: number }[];

/**
 * Resolves names without `dns.lookup`, where two slow names would block all others in the thread pool.
 * Answers are cached for their time to live; failures are not.
 */
export class NameResolver {
  private readonly resolver = new Resolver({ timeout: 2000, tries: 2 });

  private readonly hostsFile = new LRUCache<'hosts', Map<string, string[]>>({
    max: 1,
    ttl: LONGEST_TTL_MS,
    fetchMethod: () => readHostsFile(),
  });

  private readonly cache = new LRUCache<string, string[]>({
    max: 20_000,
    ttl: LONGEST_TTL_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (host, _, { options }) => {
      const records = await this.query(host);
      options.ttl = Math.max(1, Math.min(LONGEST_TTL_MS, ...records.map(({ ttl }) => ttl * 1000)));
      return records.map(({ address }) => address);
    },
  });

  private readonly prober = new Resolver({ timeout: 1000, tries: 1 });

  /** Any answer about the root will do, even a refusal. */
  private readonly probes = new LRUCache<'root', boolean>({
    max: 1,
    ttl: 1000,
    fetchMethod: () =>
      this.prober.resolveNs('.').then(
        () => true,
        ({ code = '' }: NodeJS.ErrnoException) => !UNANSWERED.has(code),
      ),
  });

  constructor(servers?: string[]) {
    if (servers) for (const resolver of [this.resolver, this.prober]) resolver.setServers(servers);
  }

  /** Tells an outage of our own name servers from trouble with one name. */
  areServersAnswering(): Promise<boolean> {
    return this.probes.forceFetch('root');
  }

  async resolve(host: string): Promise<string[]> {
    if (isIP(host)) return [host];
    const listed = (await this.hostsFile.forceFetch('hosts')).get(host);
    if (listed) return listed;
    return /(^|\.)localhost\.?$/.test(host) ? ['127.0.0.1', '::1'] : this.cache.forceFetch(host);
  }

  close(): void {
    this.resolver.cancel();
    this.prober.cancel();
  }

  private async query(host: string): Promise<Records> {
    const records: Records = [];
    const queries = [
      this.resolver.resolve4(host, { ttl: true }),
      this.resolver.resolve6(host, { ttl: true }),
    ].map(async (query) => {
      const found = await query;
      if (found.length === 0) throw new DnsError(host, 'ENODATA');
      records.push(...found);
    });
    await Promise.any(queries).catch(({ errors }: AggregateError) => {
      const codes = (errors as NodeJS.ErrnoException[]).map(({ code }) => code ?? 'EUNKNOWN');
      throw new DnsError(host, codes.find((code) => code !== 'ENODATA') ?? 'ENODATA');
    });
    // IPv6 alone is no use on many networks, so addresses for IPv4 are always waited for.
    await Promise.allSettled([queries[0]]);
    await Promise.race([
      Promise.allSettled(queries),
      new Promise((done) => setTimeout(done, OTHER_FAMILY_MS)),
    ]);
    return records.toSorted((a, b) => isIP(a.address) - isIP(b.address));
  }
}

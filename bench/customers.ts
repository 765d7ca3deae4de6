import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { makeCertificate } from '../test/support/certificates.js';
import { startDnsServer } from '../test/support/dns-server.js';
import { hookrail } from '../test/support/hookrail-process.js';
import { unique, type Stack } from '../test/support/stack.js';
import type { Audience } from './load.js';
import { Sink, type Manner } from './sink.js';

const DOMAIN = 'shops.test';

export interface Wishes {
  /** Each workspace then has a host name of its own, and HTTPS. */
  isSecure?: boolean;
  /** The rest goes into each line of the import. */
  [field: string]: unknown;
}

/** The receivers, with a name server and a certificate authority for them. */
export async function startCustomers() {
  const sink = new Sink();
  const dns = await startDnsServer({ ttl: 300 });
  dns.names.set('*', '127.0.0.1');
  const issuer = await makeCertificate('Benchmark', { isAuthority: true });
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-bench-'));
  await writeFile(join(dir, 'authority.pem'), issuer.cert);
  const origin = `http://127.0.0.1:${await sink.listen()}`;
  const securePort = await sink.listen(await makeCertificate(`*.${DOMAIN}`, { issuer }));

  return {
    sink,
    origin,
    settings: { HOOKRAIL_DNS_SERVERS: dns.address, NODE_EXTRA_CA_CERTS: join(dir, 'authority.pem') },

    async register(stack: Stack, workspaces: number, endpoints: number, manner: Manner, wishes: Wishes = {}) {
      const { isSecure, ...fields } = wishes;
      const name = unique('w');
      const audiences = Array.from({ length: workspaces }, (_, number): Audience => {
        const workspace = `${name}-${number}`;
        return {
          workspace,
          paths: Array.from({ length: endpoints }, (_, at) => `/${manner}/${workspace}/${at}`),
        };
      });
      const lines = audiences.flatMap(({ workspace, paths }) =>
        paths.map((path) => {
          const url = (isSecure ? `https://${workspace}.${DOMAIN}:${securePort}` : origin) + path;
          return JSON.stringify({
            workspace,
            endpointLimit: endpoints,
            url,
            secret: unique('secret-'),
            ...fields,
          });
        }),
      );
      const { exitCode, all } = await hookrail(['import'], stack.env, { input: lines.join('\n') });
      if (exitCode !== 0) throw new Error(`The import failed:\n${all}`);
      return audiences;
    },

    async close() {
      sink.close();
      await rm(dir, { recursive: true });
    },
  };
}

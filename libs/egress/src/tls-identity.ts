import { hash } from 'node:crypto';
import { createSecureContext, type SecureContext } from 'node:tls';
import { LRUCache } from 'lru-cache';
import type { MtlsAuth } from '#domain/endpoint-auth.js';

const contexts = new LRUCache<string, SecureContext>({ max: 2000 });

/** Throws if TLS cannot use the certificate. Without `ca`, Node's authorities and its extra ones are trusted. */
export const secureContextOf = ({ certificate, privateKey, ca }: MtlsAuth): SecureContext =>
  createSecureContext({
    cert: certificate,
    key: privateKey,
    ...(ca && { ca, allowPartialTrustChain: true }),
  });

/** A client certificate, and whom it trusts. Connections and TLS sessions are shared only within one `id`. */
export class TlsIdentity {
  readonly id: string;

  constructor(private readonly auth: MtlsAuth) {
    this.id = hash('sha256', JSON.stringify([auth.certificate, auth.privateKey, auth.ca]));
  }

  get context(): SecureContext {
    let context = contexts.get(this.id);
    if (!context) contexts.set(this.id, (context = secureContextOf(this.auth)));
    return context;
  }
}

/** Where a request goes, and as whom. */
export interface Route {
  url: URL;
  identity?: TlsIdentity;
}

export const routeKey = ({ url, identity }: Route): string =>
  identity ? `${url.origin} ${identity.id}` : url.origin;

export const clientAuthentications = ['basic', 'body'] as const;

export interface OAuth2Auth {
  type: 'oauth2';
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  clientAuthentication: (typeof clientAuthentications)[number];
  scope?: string;
  audience?: string;
}

/** All in tidy PEM. The client's own certificate comes first, and its key has no passphrase. */
export interface MtlsAuth {
  type: 'mtls';
  certificate: string;
  privateKey: string;
  /** The authorities that the receiver's certificate must come from, in place of the usual ones. */
  ca?: string;
}

/** How Hookrail proves itself to a receiver, beside the signature. */
export type EndpointAuth = OAuth2Auth | MtlsAuth;

/** Unlike plain Basic, OAuth2 escapes both parts first (RFC 6749, 2.3.1). */
export function basicLogin({ clientId, clientSecret }: OAuth2Auth): string {
  return btoa(`${encodeURIComponent(clientId)}:${encodeURIComponent(clientSecret)}`);
}

import type { OauthbearerProviderResponse } from 'kafkajs';
import { Masker } from '#domain/masking.js';
import { TokenKeeper } from '#egress/token-keeper.js';

const TIMEOUT_MS = 5000;

/** The client credentials grant, with the client's id and secret sent as Basic. */
export interface OAuthLogin {
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
  audience?: string;
  /** SASL extensions, such as Confluent Cloud's `logicalCluster`. */
  extensions?: Record<string, string>;
}

/** kafkajs asks at each new connection, and again before the broker would end a connection's session. */
export function tokenProvider(login: OAuthLogin): () => Promise<OauthbearerProviderResponse> {
  const keeper = new TokenKeeper();
  const { extensions, ...client } = login;

  async function fetchToken() {
    // Loaded here, so that those who use no tokens do without an HTTP client.
    const { requestToken } = await import('#egress/token-request.js');
    return requestToken('unguarded', {
      auth: { ...client, type: 'oauth2', clientAuthentication: 'basic' },
      userAgent: 'Hookrail',
      timeoutMs: TIMEOUT_MS,
      masker: new Masker([client.clientSecret]),
    });
  }

  return async () => ({ value: (await keeper.obtain(fetchToken)).value, extensions });
}

import type { OauthbearerProviderResponse } from 'kafkajs';
import { Masker } from '#domain/masking.js';
import { TokenKeeper } from '#egress/token-keeper.js';
import { requestToken } from '#egress/token-request.js';
import type { OAuthLogin } from './security-options.js';

const TIMEOUT_MS = 5000;

/** kafkajs asks at each new connection, and again before the broker would end a connection's session. */
export function tokenProvider(login: OAuthLogin): () => Promise<OauthbearerProviderResponse> {
  const keeper = new TokenKeeper();
  const { extensions, ...client } = login;

  const fetchToken = () =>
    requestToken('unguarded', {
      auth: { ...client, type: 'oauth2', clientAuthentication: 'basic' },
      userAgent: 'Hookrail',
      timeoutMs: TIMEOUT_MS,
      masker: new Masker([client.clientSecret]),
    });

  return async () => ({ value: (await keeper.obtain(fetchToken)).value, extensions });
}

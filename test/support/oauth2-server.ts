import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import Provider from 'oidc-provider';

/** With characters that Basic authentication has to escape. */
const CLIENT_SECRET = 'cl1ent+s3cret:/%&= x';

/** A real authorization server on loopback, with a client for each way of authenticating. */
export async function startOAuth2Server(lifeSeconds = 3600) {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1').unref(), 'listening');
  const issuer = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const provider = new Provider(issuer, {
    features: { clientCredentials: { enabled: true }, devInteractions: { enabled: false } },
    scopes: ['hooks:write'],
    ttl: { ClientCredentials: lifeSeconds },
    clients: ['basic', 'post'].map((way) => ({
      client_id: way,
      client_secret: CLIENT_SECRET,
      token_endpoint_auth_method: `client_secret_${way}`,
      grant_types: ['client_credentials'],
      redirect_uris: [],
      response_types: [],
    })),
  });
  const issued: { scope?: string; destroy(): Promise<void> }[] = [];
  provider.on('client_credentials.saved', (token) => issued.push(token));
  server.on('request', provider.callback());

  return {
    issued,
    auth: { type: 'oauth2', tokenUrl: `${issuer}/token`, clientId: 'basic', clientSecret: CLIENT_SECRET },
    /** The reply of a receiver that takes only this server's live tokens. */
    guard: async ({ headers }) =>
      (await provider.ClientCredentials.find(headers.authorization?.replace('Bearer ', ''))) ? 200 : 401,
  };
}

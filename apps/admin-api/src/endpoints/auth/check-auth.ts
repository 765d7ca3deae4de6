import type { Credentials } from '#domain/credentials.js';
import type { EndpointAuth, OAuth2Auth } from '#domain/endpoint-auth.js';
import { MASK } from '#domain/masking.js';
import { Problem } from '../../problems/problem.js';
import { splitUserinfo } from '../userinfo.js';
import type { GivenAuth, GivenOAuth2 } from './auth.schemas.js';
import { checkClientCertificate } from './client-certificate.js';

/** Where an endpoint is called, and the credentials that go along whatever its `auth`. */
export type Target = { url: string } & Pick<Credentials, 'headers' | 'userinfo'>;

export function maskedAuth(auth: EndpointAuth | undefined): GivenAuth {
  if (!auth) return null;
  return auth.type === 'oauth2' ? { ...auth, clientSecret: MASK } : { ...auth, privateKey: MASK };
}

/** What to store. Omitting it, or a mask in it, keeps what is `stored`. */
export function checkAuth(
  given: GivenAuth | undefined,
  target: Target,
  stored?: EndpointAuth,
): EndpointAuth | undefined {
  const auth = given === undefined ? stored : resolve(given, stored);
  const conflict = auth && conflictOf(auth, target);
  if (conflict) throw Problem.inField('auth', `of type ${auth.type} ${conflict}`);
  return auth;
}

function resolve(given: GivenAuth, stored: EndpointAuth | undefined): EndpointAuth | undefined {
  if (!given) return undefined;
  if (given.type === 'oauth2') return checkOAuth2(given, stored?.type === 'oauth2' ? stored : undefined);
  const kept = stored?.type === 'mtls' ? stored : undefined;
  const privateKey = unmask('auth.privateKey', given.privateKey, kept?.privateKey);
  return checkClientCertificate({ ...given, privateKey }, kept);
}

function checkOAuth2(given: GivenOAuth2, stored: OAuth2Auth | undefined): OAuth2Auth {
  const { tokenUrl, clientSecret, scope, audience } = given;
  if (splitUserinfo(tokenUrl).userinfo) {
    throw Problem.inField('auth.tokenUrl', 'must not hold credentials; give clientId and clientSecret');
  }
  // Otherwise whoever may change an endpoint could have its secret sent to a server of their own.
  if (clientSecret === MASK && stored && new URL(stored.tokenUrl).origin !== new URL(tokenUrl).origin) {
    throw Problem.inField('auth.clientSecret', 'must be given again when tokenUrl moves to another origin');
  }
  return {
    ...given,
    clientSecret: unmask('auth.clientSecret', clientSecret, stored?.clientSecret),
    scope: scope || undefined,
    audience: audience || undefined,
  };
}

function unmask(field: string, given: string, stored: string | undefined): string {
  if (given !== MASK) return given;
  if (stored === undefined) throw Problem.inField(field, 'is a mask; give the real value');
  return stored;
}

function conflictOf({ type }: EndpointAuth, { url, headers, userinfo }: Target): string | undefined {
  if (type === 'mtls') return new URL(url).protocol === 'https:' ? undefined : 'needs a url with HTTPS';
  if (userinfo) return 'cannot be used beside credentials in the url';
  const hasHeader = Object.keys(headers).some((name) => name.toLowerCase() === 'authorization');
  return hasHeader ? 'cannot be used beside an Authorization header' : undefined;
}

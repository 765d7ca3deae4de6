import { unescape } from 'node:querystring';
import { basicLogin, type EndpointAuth } from './endpoint-auth.js';
import { SECRET_PREFIX } from './signing.js';

/** Everything secret about an endpoint. It is stored as one sealed value, owned by the endpoint's id. */
export interface Credentials {
  secret: string;
  /** The secret before a rotation, which also signs until `untilMs`. */
  previous?: { secret: string; untilMs: number };
  headers: Record<string, string>;
  /** From the URL, still percent-encoded. The stored URL has none. */
  userinfo?: { username: string; password: string };
  auth?: EndpointAuth;
}

/** Shorter query values are more likely words than tokens. */
const SHORTEST_QUERY_SECRET = 8;

/** The headers that an endpoint adds to each of its requests. */
export function credentialHeaders({ headers, userinfo }: Credentials): Record<string, string> {
  if (!userinfo) return headers;
  const pair = `${unescape(userinfo.username)}:${unescape(userinfo.password)}`;
  return { ...headers, authorization: `Basic ${Buffer.from(pair).toString('base64')}` };
}

/** Every text that must not reach the log, should the receiver echo it. */
export function secretTexts(credentials: Credentials, url: URL): string[] {
  const { secret, previous, userinfo, auth } = credentials;
  const secrets = previous ? [secret, previous.secret] : [secret];
  const login = userinfo ? [userinfo.username, userinfo.password] : [];
  return [
    ...secrets.flatMap((text) => [text, text.replace(SECRET_PREFIX, '')]),
    ...login.flatMap((text) => [text, unescape(text)]),
    ...Object.entries(credentialHeaders(credentials)).flatMap(([name, value]) => [
      value,
      ...partsOf(name, value),
    ]),
    ...querySecrets(url),
    ...(auth?.type === 'oauth2'
      ? [auth.clientSecret, basicLogin(auth), ...querySecrets(new URL(auth.tokenUrl))]
      : []),
  ];
}

const querySecrets = (url: URL) =>
  [...url.searchParams.values()].filter((value) => value.length >= SHORTEST_QUERY_SECRET);

/** Receivers also echo a token without its scheme, a login decoded, and cookies one by one. */
function partsOf(name: string, value: string): string[] {
  if (name.toLowerCase() === 'cookie') return value.split(';').map(cookieValue);
  const [, scheme, token] = /^(\w+) +(\S{4,})$/.exec(value) ?? [];
  if (!token) return [];
  if (scheme?.toLowerCase() !== 'basic') return [token];
  const login = Buffer.from(token, 'base64').toString();
  return [token, login, login.slice(login.indexOf(':') + 1)];
}

export function cookieValue(cookie: string): string {
  const pair = cookie.split(';', 1)[0]!;
  return pair.slice(pair.indexOf('=') + 1).trim();
}

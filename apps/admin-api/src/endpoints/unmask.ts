import type { Credentials } from '#domain/credentials.js';
import { MASK } from '#domain/masking.js';
import type { EndpointChanges } from './endpoints.schemas.js';
import { withUserinfo } from './userinfo.js';

/** The URL and headers that a change asks for, with the stored value wherever it omits one or has a mask. */
export function unmasked(changes: EndpointChanges, storedUrl: string, stored: Credentials) {
  const storedHeaders = new Map(
    Object.entries(stored.headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const headers = Object.entries(
    changes.headers === undefined ? stored.headers : (changes.headers ?? {}),
  ).map(
    ([name, value]) =>
      [name, value === MASK ? (storedHeaders.get(name.toLowerCase()) ?? MASK) : value] as const,
  );
  return { url: unmaskedUrl(changes.url, storedUrl, stored), headers: Object.fromEntries(headers) };
}

function unmaskedUrl(given: string | undefined, storedUrl: string, { userinfo }: Credentials): string {
  if (given === undefined) return withUserinfo(storedUrl, userinfo);
  const { username, password } = new URL(given);
  if (!userinfo || (username !== MASK && password !== MASK)) return given;
  return withUserinfo(given, {
    username: username === MASK ? userinfo.username : username,
    password: password === MASK ? userinfo.password : password,
  });
}

import type { Credentials } from '#domain/credentials.js';
import { MASK } from '#domain/masking.js';

type Userinfo = Credentials['userinfo'];

/** A URL without userinfo stays as it was written. */
export function splitUserinfo(text: string): { url: string; userinfo: Userinfo } {
  const url = new URL(text);
  const { username, password } = url;
  if (!username && !password) return { url: text, userinfo: undefined };
  url.username = url.password = '';
  return { url: url.href, userinfo: { username, password } };
}

export function withUserinfo(text: string, userinfo: Userinfo): string {
  return userinfo ? Object.assign(new URL(text), userinfo).href : text;
}

/** The name is masked too, since it is often a token. */
export function withMaskedUserinfo(text: string, userinfo: Userinfo): string {
  return withUserinfo(
    text,
    userinfo && { username: userinfo.username && MASK, password: userinfo.password && MASK },
  );
}

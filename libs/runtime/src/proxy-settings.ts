import { z } from 'zod';

export interface ProxyAddress {
  /** Without credentials. */
  url: URL;
  authorization: string | undefined;
}

function parse(text: string): ProxyAddress | undefined {
  try {
    const { protocol, username, password, origin, pathname, search, hash } = new URL(text);
    if (!/^https?:$/.test(protocol) || pathname + search + hash !== '/') return undefined;
    const login = Buffer.from(decodeURIComponent(`${username}:${password}`)).toString('base64');
    return { url: new URL(origin), authorization: username || password ? `Basic ${login}` : undefined };
  } catch {
    return undefined;
  }
}

export const proxyUrlSchema = z
  .string()
  .refine(
    parse,
    'must be a URL such as http://user:password@host:3128, with special characters in the password percent-encoded',
  )
  .transform((text) => parse(text)!);

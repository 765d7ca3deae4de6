import { hash, randomBytes } from 'node:crypto';

const PREFIXES = { key: 'hrk_', session: 'hrs_', operator: 'hro_' };
type KeyKind = keyof typeof PREFIXES;

export const newKey = (kind: KeyKind): string => PREFIXES[kind] + randomBytes(32).toString('base64url');

export const looksLike = (kind: KeyKind, text: string): boolean =>
  text.startsWith(PREFIXES[kind]) && /^[\w-]{47}$/.test(text);

export const keyDigest = (key: string): string => hash('sha256', key);

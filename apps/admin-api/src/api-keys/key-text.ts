import { hash, randomBytes } from 'node:crypto';

const KEY_FORMAT = /^hrk_[\w-]{43}$/;

export const newKey = (): string => `hrk_${randomBytes(32).toString('base64url')}`;

export const looksLikeKey = (text: string): boolean => KEY_FORMAT.test(text);

export const keyDigest = (key: string): string => hash('sha256', key);

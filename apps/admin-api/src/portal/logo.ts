import { hash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import { extname } from 'node:path';
import { UserError } from '#runtime/user-error.js';

const MAX_LOGO_BYTES = 1024 * 1024;
const LOGO_TYPES: Record<string, string> = {
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.webp': 'image/webp',
};

export interface Logo {
  /** Changes with the content, so that browsers may keep the file for good. */
  fileName: string;
  type: string;
  bytes: Buffer;
}

export async function readLogo(path: string): Promise<Logo> {
  const extension = extname(path).toLowerCase();
  const type = LOGO_TYPES[extension];
  if (!type) throw refusal(`must name a file that ends in ${Object.keys(LOGO_TYPES).join(', ')}`);
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    throw refusal(`names a file that cannot be read (${code})`);
  });
  if (bytes.length > MAX_LOGO_BYTES) throw refusal('names a file that is over 1 MiB');
  return { fileName: `logo-${hash('sha256', bytes).slice(0, 12)}${extension}`, type, bytes };
}

const refusal = (fault: string) => new UserError(`HOOKRAIL_PORTAL_LOGO ${fault}`);

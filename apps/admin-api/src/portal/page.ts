import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { PORTAL_BASE } from './portal-address.js';

/** dist/portal, as seen from this file's place in dist. */
export const BUILT_FILES = fileURLToPath(new URL('../../../../portal', import.meta.url));

export const readPage = (): Promise<string> => readFile(join(BUILT_FILES, 'index.html'), 'utf8');

/** Makes the page's links relative to the address asked for, so that they hold below a proxy's path prefix. */
export function pageAt(url: string, html: string): string {
  const depth = url.split('?', 1)[0]!.split('/').length - 2;
  return html.replaceAll(`"${PORTAL_BASE}/`, `".${'/..'.repeat(depth)}${PORTAL_BASE}/`);
}

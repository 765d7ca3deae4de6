import type { Pool } from '#database/database.js';
import { readSealed, replaceSealed, type SealedColumn } from '#database/statements/sealed-values.js';
import type { Keyring } from '#domain/keyring.js';

const CHUNK = 200;
const MOST_NAMED = 20;

export interface Pass {
  seen: number;
  /** Found under an older key. Those that were locked or changed meanwhile are not among `resealed`. */
  outdated: number;
  resealed: number;
  unreadable: number;
  /** The first few of the unreadable, each with its cause. */
  named: string[];
}

/** Walks a column once, and seals under the first key whatever is under another. */
export async function resealColumn(
  pool: Pool,
  keyring: Keyring,
  column: SealedColumn,
  report: (seen: number) => void,
): Promise<Pass> {
  const pass: Pass = { seen: 0, outdated: 0, resealed: 0, unreadable: 0, named: [] };
  for (let afterId = ''; ;) {
    const values = await readSealed(pool, column, afterId, CHUNK);
    const outdated = values.flatMap(({ id, sealed }) => {
      const position = keyring.positionOfKey(sealed);
      try {
        const value = keyring.open(sealed, id);
        return position === 0 ? [] : { id, sealed, resealed: keyring.seal(value, id) };
      } catch {
        const cause = position < 0 ? 'its key is not in HOOKRAIL_ENCRYPTION_KEY' : 'it is damaged';
        if (++pass.unreadable <= MOST_NAMED) pass.named.push(`${id}: ${cause}`);
        return [];
      }
    });
    pass.outdated += outdated.length;
    if (outdated.length > 0) pass.resealed += await replaceSealed(pool, column, outdated);
    report((pass.seen += values.length));
    if (values.length < CHUNK) return pass;
    afterId = values.at(-1)!.id;
  }
}

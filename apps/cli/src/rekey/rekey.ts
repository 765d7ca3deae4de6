import { Database, type Pool } from '#database/database.js';
import { sealedColumns, type SealedColumn } from '#database/statements/sealed-values.js';
import { Keyring } from '#domain/keyring.js';
import { describeError } from '#runtime/log.js';
import { pause } from '#runtime/persist.js';
import { readSettings } from '#runtime/settings.js';
import { UserError } from '#runtime/user-error.js';
import { withProgress } from '../progress.js';
import { resealColumn, type Pass } from './reseal-column.js';

const MOST_PASSES = 6;
const REST_STEP_MS = 200;

export async function rekey(): Promise<void> {
  const settings = readSettings(process.env, ['HOOKRAIL_OPERATOR_KEY', 'KAFKA_BROKERS']);
  const keyring = new Keyring(settings.HOOKRAIL_ENCRYPTION_KEY);
  const database = new Database(settings.DATABASE_URL);
  const results: Pass[] = [];
  try {
    for (const column of sealedColumns) {
      const result = await settle(database.general, keyring, column);
      print(column, result);
      results.push(result);
    }
  } catch (error) {
    throw new UserError(
      `Cannot rekey at DATABASE_URL: ${describeError(error).message}. Keep every key; it is safe to run this again`,
    );
  } finally {
    await database.close();
  }

  const faults = [
    results.some(({ unreadable }) => unreadable > 0) &&
      'No key opens some values. Add the missing key to the end of HOOKRAIL_ENCRYPTION_KEY, or delete those endpoints; kept answers expire by themselves.',
    results.some(({ outdated }) => outdated > 0) &&
      'Values under an older key stay locked or keep appearing. Check that every API process has the new key first.',
  ].filter(Boolean);
  if (faults.length > 0)
    throw new UserError([...faults, 'Keep the older keys, and run this again.'].join('\n'));
  console.log('Everything is encrypted under the first key.');
  if (settings.HOOKRAIL_ENCRYPTION_KEY.length > 1) {
    console.log(
      'The older keys may go, if every process had the new key first before this run. Earlier backups still need them.',
    );
  }
}

/** Only a pass that finds nothing to do shows that nothing was passed over, or written behind the walk. */
async function settle(pool: Pool, keyring: Keyring, column: SealedColumn): Promise<Pass> {
  let resealed = 0;
  for (let number = 1; ; number++) {
    const pass = await withProgress(
      (seen) => `${column.title}, pass ${number}: ${seen} checked`,
      (report) => resealColumn(pool, keyring, column, report),
    );
    resealed += pass.resealed;
    if (pass.outdated === 0 || number === MOST_PASSES) return { ...pass, resealed };
    if (pass.resealed < pass.outdated) await pause(number * REST_STEP_MS);
  }
}

function print({ title }: SealedColumn, { seen, resealed, unreadable, named }: Pass): void {
  console.log(`${title}: ${seen} checked, ${resealed} encrypted anew, ${unreadable} unreadable`);
  for (const line of named) console.log(`  ${line}`);
  if (unreadable > named.length) console.log(`  and ${unreadable - named.length} more`);
}

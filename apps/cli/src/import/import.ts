import type { DataSource } from 'typeorm';
import { migrationDataSource } from '#database/data-source.js';
import type { Queryable } from '#database/database.js';
import { assertMigrated } from '#database/schema-version.js';
import {
  applyImport,
  importFaults,
  importResults,
  lockForImport,
  planImport,
  stageLines,
} from '#database/statements/import-staging.js';
import { describeError } from '#runtime/log.js';
import { readSettings } from '#runtime/settings.js';
import { UserError } from '#runtime/user-error.js';
import { LineChecker } from '../../../admin-api/src/import/line-checker.js';
import { lostReference } from '../../../admin-api/src/problems/lost-reference.js';
import { Problem } from '../../../admin-api/src/problems/problem.js';
import { connectionOf } from '../../../admin-api/src/storage/connection-of.js';
import { putWorkspaceSchema } from '../../../admin-api/src/workspaces/workspaces.schemas.js';
import { counted } from '../counted.js';
import { tuneHeap } from '../heap.js';
import type { Fault } from '../input/json-splitter.js';
import { describeFault, inputName } from '../input/read-input.js';
import { Spool } from '../input/spool.js';
import { withProgress } from '../progress.js';
import { checkLines } from './check-lines.js';
import { readLines } from './read-lines.js';
import { Report } from './report.js';

/** Checks the whole of the file, or of standard input, and then imports it in one transaction. */
export async function importCommand(argument: string | undefined, isDryRun: boolean): Promise<void> {
  tuneHeap();
  const file = argument === '-' ? undefined : argument;
  const settings = readSettings(process.env, ['HOOKRAIL_OPERATOR_KEY', 'KAFKA_BROKERS']);
  // Like a migration's, its statements may take long.
  const dataSource = await connect(migrationDataSource(settings.DATABASE_URL));
  const checker = new LineChecker(dataSource, settings);
  const spool = new Spool<string>((json) => json.length);
  const report = new Report();
  if (file === undefined && process.stdin.isTTY) console.error('Type JSON Lines or CSV, then Ctrl-D.');
  try {
    await refuseFaults(file, checkInto(spool, file, checker));
    if (spool.count === 0) throw new UserError(`There is nothing to import in ${inputName(file)}.`);
    await dataSource.transaction(async (manager) => {
      await write(await connectionOf(manager), { file, spool, report, isDryRun });
      await checker.holdProfiles(manager);
    });
    await report.print(isDryRun);
  } catch (error) {
    const lost = error instanceof Problem ? error : lostReference(error);
    throw lost ? new UserError(`${lost.message}; one was deleted meanwhile. Nothing was imported.`) : error;
  } finally {
    checker.close();
    await Promise.all([spool.close(), report.close(), dataSource.destroy()]);
  }
}

async function connect(dataSource: DataSource): Promise<DataSource> {
  try {
    await dataSource.initialize();
    await dataSource.transaction(async (transaction) => assertMigrated(await connectionOf(transaction)));
    return dataSource;
  } catch (error) {
    throw new UserError(`Cannot use DATABASE_URL (${describeError(error).message})`);
  }
}

/** Runs `find`, prints the faults that it comes upon, and throws at its end if there were any. */
async function refuseFaults(file: string | undefined, find: (note: (fault: Fault) => void) => Promise<void>) {
  let count = 0;
  await find((fault) => {
    count++;
    console.error(describeFault(file, fault));
  });
  if (count > 0) throw new UserError(`Found ${counted(count, 'fault')}. Nothing was imported.`);
}

const checkInto =
  (spool: Spool<string>, file: string | undefined, checker: LineChecker) => (note: (fault: Fault) => void) =>
    withProgress(
      (count) => `Checking: ${counted(count, 'line')}`,
      async (progress) => {
        let count = 0;
        for await (const result of checkLines(readLines(file), checker)) {
          progress(++count);
          if ('message' in result) note(result);
          else await spool.add(JSON.stringify(result));
        }
      },
    );

interface Run {
  file: string | undefined;
  spool: Spool<string>;
  report: Report;
  isDryRun: boolean;
}

function write(transaction: Queryable, { file, spool, report, isDryRun }: Run): Promise<void> {
  return withProgress(
    (count) =>
      count < spool.count
        ? `Loading: ${count} of ${counted(spool.count, 'line')}`
        : `${isDryRun ? 'Comparing' : 'Importing'} ${counted(count, 'line')}`,
    async (progress) => {
      let count = 0;
      async function* batches() {
        for await (const batch of spool.batches()) {
          yield batch;
          progress((count += batch.length));
        }
      }
      await stageLines(transaction, batches());
      if (!isDryRun) await lockForImport(transaction);
      // Each workspace's id takes the place of this name.
      await planImport(transaction, putWorkspaceSchema.parse({ name: 'id' }));
      await refuseFaults(file, async (note) => {
        for await (const fault of importFaults(transaction)) note(fault);
      });
      for await (const result of importResults(transaction)) await report.add(result);
      progress(count);
      if (!isDryRun) await applyImport(transaction);
    },
  );
}

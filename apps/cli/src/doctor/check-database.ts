import { Database } from '#database/database.js';
import { explainDatabaseFailure } from '#database/failure-advice.js';
import { readSchemaVersion, SCHEMA_VERSION } from '#database/schema-version.js';
import { countKnownPartitions } from '#database/statements/delivery-partitions.js';
import { sampleCredentials } from '#database/statements/key-samples.js';
import { loadSources } from '#database/statements/sources.js';
import { Keyring } from '#domain/keyring.js';
import { UserError } from '#runtime/user-error.js';
import { fault, ok, type Finding } from './finding.js';

/** What the database expects of Kafka. */
export interface Expectations {
  /** How many partitions endpoints are dealt out to. */
  partitions: number;
  sources: { name: string; topic: string }[];
}

export async function checkDatabase(url: string, keys: Buffer[] | undefined) {
  const database = new Database(url);
  const findings: Finding[] = [];
  let expected: Expectations | undefined;
  try {
    const version = await readSchemaVersion(database.general);
    findings.push(ok('database', 'Connected'));
    if (version < SCHEMA_VERSION) {
      const problem = `A migration is pending, from schema version ${version} to ${SCHEMA_VERSION}`;
      findings.push(fault('tables', problem, 'Run `hookrail migrate`.'));
    } else {
      findings.push(ok('tables', `Up to date, at schema version ${version}`));
      expected = {
        partitions: await countKnownPartitions(database.general),
        sources: await loadSources(database.general),
      };
      if (keys) findings.push(await checkKeys(database, new Keyring(keys)));
    }
  } catch (error) {
    const { cause, fix } = explainDatabaseFailure(error);
    findings.push(
      fault('database', error instanceof UserError ? cause : `Cannot use DATABASE_URL: ${cause}`, fix),
    );
  }
  void database.close();
  return { findings, expected };
}

async function checkKeys(database: Database, keyring: Keyring): Promise<Finding> {
  const samples = await sampleCredentials(database.general);
  let unreadable = 0;
  for (const { id, credentials, endpoints } of samples) {
    try {
      keyring.open(credentials, id);
    } catch {
      unreadable += endpoints;
    }
  }
  if (samples.length === 0) return ok('encryption', 'No secret is stored yet');
  if (unreadable === 0) return ok('encryption', 'The stored secrets can be decrypted');
  return fault(
    'encryption',
    `HOOKRAIL_ENCRYPTION_KEY lacks the key that encrypted the secrets of ${unreadable} of the endpoints`,
    'Put the earlier key back in HOOKRAIL_ENCRYPTION_KEY. It may follow a new one, after a comma.',
  );
}

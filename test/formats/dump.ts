import { readFile, mkdir, writeFile } from 'node:fs/promises';

/** Everything that one version of Hookrail had stored, at a moment when it had work in every state. */
export interface Dump {
  /** The output of pg_dump, with a service's outbox beside Hookrail's schema. */
  sql: string;
  records: { topic: string; partition: number; key: string | null; value: string }[];
  /** What the installation's users hold. It guards nothing but this made-up data. */
  held: { encryptionKey: string; workspaceKey: string; secret: string; jobId: string };
}

/** Of every event in a dump. */
export const DATA = '{ "amount": 10.50, "n": 9007199254740993, "note": "ação" }';

/** These stand in a dump for the topic prefix and the receiver's address, which differ in each run. */
export const PREFIX = 'PREFIX';
export const RECEIVER = 'http://receiver.invalid';

export const folderOf = (version: number) => new URL(`v${version}/`, import.meta.url);

export async function saveDump(version: number, { sql, ...rest }: Dump) {
  const folder = folderOf(version);
  // It fails if the folder exists, since a released dump is never written again.
  await mkdir(folder);
  await writeFile(new URL('database.sql', folder), sql);
  await writeFile(new URL('outside.json', folder), `${JSON.stringify(rest, null, 2)}\n`);
}

export async function loadDump(version: number): Promise<Dump> {
  const read = (name: string) => readFile(new URL(name, folderOf(version)), 'utf8');
  return { sql: await read('database.sql'), ...JSON.parse(await read('outside.json')) };
}

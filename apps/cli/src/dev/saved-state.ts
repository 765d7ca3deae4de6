import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { z } from 'zod';
import { newSigningSecret } from '#domain/signing.js';
import { readIfPresent, writeWhole } from '#local-stack/files.js';
import { freePort } from '#local-stack/ports.js';
import { UserError } from '#runtime/user-error.js';

const stateSchema = z.object({
  operatorKey: z.string().default(() => randomBytes(24).toString('hex')),
  encryptionKey: z.string().default(() => randomBytes(32).toString('base64')),
  demoSecret: z.string().default(newSigningSecret),
  demoPort: z.int(),
  /** Where its own Kafka, PostgreSQL and mail catcher last listened. */
  ownAddresses: z.array(z.string()).default([]),
});

/** What `hookrail dev` generates once and keeps across restarts. */
export type SavedState = z.output<typeof stateSchema>;

const statePath = (dir: string) => join(dir, 'state.json');

export async function loadState(dir: string): Promise<SavedState> {
  const text = await readIfPresent(statePath(dir));
  if (text === undefined) return stateSchema.parse({ demoPort: await freePort() });
  try {
    return stateSchema.parse(JSON.parse(text));
  } catch {
    throw new UserError(`${statePath(dir)} is damaged. Restore it, or delete ${dir} to start afresh.`);
  }
}

export function saveState(dir: string, state: SavedState): Promise<void> {
  return writeWhole(statePath(dir), `${JSON.stringify(state, null, 2)}\n`, 0o600);
}

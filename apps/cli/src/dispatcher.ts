import { refuseUnfitDatabase } from '#database/database.js';
import { readSettings } from '#runtime/settings.js';
import { UserError } from '#runtime/user-error.js';
import { startDispatcher } from '../../dispatcher/src/main.js';
import { roles } from '../../dispatcher/src/roles.js';
import { serve } from './serve.js';

export async function dispatcher(roleArguments: string[]): Promise<void> {
  const named = roleArguments.flatMap((argument) => argument.toLowerCase().split(/[\s,]+/)).filter(Boolean);
  const chosen = roles.filter((role) => named.includes(role));
  if (chosen.length === 0 || chosen.length < new Set(named).size) {
    throw new UserError(`--roles takes some of ${roles.join(', ')}`);
  }
  const settings = readSettings(process.env, ['HOOKRAIL_OPERATOR_KEY']);
  await refuseUnfitDatabase(settings.DATABASE_URL);
  await serve('dispatcher', () => startDispatcher(settings, chosen));
}

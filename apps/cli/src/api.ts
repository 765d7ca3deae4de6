import { refuseUnfitDatabase } from '#database/database.js';
import { readSettings } from '#runtime/settings.js';
import { startAdminApi } from '../../admin-api/src/main.js';
import { serve } from './serve.js';

export async function api(): Promise<void> {
  const settings = readSettings(process.env);
  await refuseUnfitDatabase(settings.DATABASE_URL);
  await serve('API', () => startAdminApi(settings));
}

import { DEFAULT_MAIL_SENDER } from '#runtime/mail-settings.js';
import { readSettings, settingsSchema, type Settings } from '#runtime/settings.js';
import { envFileText } from './env-file.js';
import type { SavedState } from './saved-state.js';

/** Settings as text, which every process of one `hookrail dev` shares. */
export type Variables = Record<string, string>;

const PER_PROCESS = ['HOST', 'PORT'];

/** The user's settings, over generated keys. It lacks the address of each service that is yet to be started. */
export function devVariables(environment: NodeJS.ProcessEnv, state: SavedState): Variables {
  const variables: Variables = {
    HOOKRAIL_OPERATOR_KEY: state.operatorKey,
    HOOKRAIL_ENCRYPTION_KEY: state.encryptionKey,
    HOOKRAIL_ALLOWED_NETWORKS: '127.0.0.0/8,::1/128',
    HOOKRAIL_MAIL_FROM: DEFAULT_MAIL_SENDER,
  };
  for (const name of Object.keys(settingsSchema.shape)) {
    const value = environment[name]?.trim();
    // A shell that loaded the env file of an earlier run names this folder's own services, now stopped.
    if (value && !PER_PROCESS.includes(name) && !state.ownAddresses.includes(value)) variables[name] = value;
  }
  return variables;
}

/** Finds a bad setting now, not after the services have taken their time to start. */
export function checkVariables(variables: Variables, port: string | undefined): Pick<Settings, 'PORT'> {
  const notYetKnown = (['KAFKA_BROKERS', 'DATABASE_URL'] as const).filter((name) => !variables[name]);
  const settings = readSettings({ ...variables, PORT: port }, notYetKnown);
  envFileText(variables);
  return settings;
}

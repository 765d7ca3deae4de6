import type { Settings } from '#runtime/settings.js';

export type DispatcherSettings = Omit<Settings, 'HOOKRAIL_OPERATOR_KEY'>;

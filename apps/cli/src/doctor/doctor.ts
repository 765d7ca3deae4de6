import { readSettings, settingsSchema, type Settings } from '#runtime/settings.js';
import { printable } from '../printable.js';
import { checkDatabase } from './check-database.js';
import { checkKafka } from './check-kafka.js';
import { checkProxy } from './check-proxy.js';
import { checkSmtp } from './check-smtp.js';
import { fault, ok, warning, type Finding } from './finding.js';

const NAMES = Object.keys(settingsSchema.shape) as (keyof Settings)[];
const KAFKA_NAMES = /^(KAFKA_|HOOKRAIL_(TOPIC_PREFIX|PARTITIONS|BODY_RETENTION)$)/;

/** Checks everything that it can, changes nothing, and ends the process. */
export async function doctor(): Promise<never> {
  const database = usable(/^DATABASE_URL$/);
  const kafka = usable(KAFKA_NAMES);
  const mail = usable(/^(SMTP_URL|HOOKRAIL_MAIL_FROM)$/);
  const keys = usable(/^HOOKRAIL_ENCRYPTION_KEY$/)?.HOOKRAIL_ENCRYPTION_KEY;
  const proxy = usable(/^HOOKRAIL_EGRESS_PROXY$/)?.HOOKRAIL_EGRESS_PROXY;
  const skipped = (subject: string) => [warning(subject, 'Not checked, since its settings are at fault')];

  const stored = database && checkDatabase(database.DATABASE_URL, keys);
  const checks = [
    checkSettings(),
    stored?.then(({ findings }) => findings) ?? skipped('database'),
    kafka
      ? checkKafka(
          kafka,
          stored?.then(({ expected }) => expected),
        )
      : skipped('brokers'),
    mail ? checkSmtp(mail) : skipped('smtp'),
    proxy ? checkProxy(proxy) : [],
  ];
  let faults = 0;
  for (const check of checks) {
    for (const { level, subject, text, fix } of await check) {
      if (level === 'FAULT') faults++;
      console.log(`${level.padEnd(6)}${subject.padEnd(12)}${printable(text)}`);
      if (fix) console.log(`${' '.repeat(18)}Fix: ${fix}`);
    }
  }
  const summary = `\n${faults || 'No'} ${faults === 1 ? 'fault' : 'faults'} found\n`;
  await new Promise((resolve) => process.stdout.write(summary, resolve));
  // A check that ran out of time may still hold a socket.
  process.exit(faults > 0 ? 1 : 0);
}

/** Only the settings that match, so that a bad one keeps no other part from being checked. */
function usable(names: RegExp): Settings | undefined {
  try {
    return readSettings(
      process.env,
      NAMES.filter((name) => !names.test(name)),
    ) as Settings;
  } catch {
    return undefined;
  }
}

function checkSettings(): Finding[] {
  const hasOperatorKey = Boolean(process.env.HOOKRAIL_OPERATOR_KEY?.trim());
  try {
    readSettings(process.env, hasOperatorKey ? [] : ['HOOKRAIL_OPERATOR_KEY']);
  } catch (error) {
    return [fault('settings', (error as Error).message, 'Correct the environment; see docs/settings.md.')];
  }
  if (hasOperatorKey) return [ok('settings', 'All are valid')];
  return [warning('settings', 'HOOKRAIL_OPERATOR_KEY is not set', 'Set it where the API runs.')];
}

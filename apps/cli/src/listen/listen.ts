import { readSettings, settingsSchema } from '#runtime/settings.js';
import { UserError } from '#runtime/user-error.js';
import { stopSignal, untilAborted } from '../stop-signal.js';
import { startReceiver } from './receiver.js';
import { bodyLines, webhookLine } from './webhook-line.js';

const DEFAULT_PORT = 4000;

export interface ListenOptions {
  port?: string;
  secret?: string;
}

export async function listen({ port, secret }: ListenOptions): Promise<void> {
  const flagFault = settingsSchema.shape.PORT.safeParse(port).error?.issues[0];
  if (flagFault) throw new UserError(`--port ${flagFault.message}`);
  const settings = readSettings({ ...process.env, PORT: port ?? process.env.PORT }, [
    'DATABASE_URL',
    'KAFKA_BROKERS',
    'HOOKRAIL_OPERATOR_KEY',
    'HOOKRAIL_ENCRYPTION_KEY',
  ]);

  const stopping = stopSignal();
  const receiver = await startReceiver({
    host: settings.HOST,
    port: settings.PORT ?? DEFAULT_PORT,
    portAdvice: 'change --port, PORT or HOST',
    headerPrefix: settings.HOOKRAIL_HEADER_PREFIX,
    secret,
    onWebhook(webhook) {
      const showsBody = webhook.verdict.kind !== 'refused';
      console.log(showsBody ? `${webhookLine(webhook)}\n${bodyLines(webhook.body)}` : webhookLine(webhook));
    },
  });
  console.log(`Listening on ${receiver.url}`);
  if (secret === undefined) console.log('Without --secret, this receiver does not verify signatures.');
  await untilAborted(stopping);
  await receiver.close();
}

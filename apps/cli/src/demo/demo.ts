import { LOOPBACK } from '#local-stack/ports.js';
import type { Service } from '#runtime/http-server.js';
import type { Settings } from '#runtime/settings.js';
import { startCrm } from '../../../crm-producer/src/main.js';
import { startPayments } from '../../../payments-producer/src/main.js';
import { startReceiver } from '../listen/receiver.js';
import { webhookLine } from '../listen/webhook-line.js';
import { ensurePaymentsDatabase } from './payments-database.js';
import { DEMO_WORKSPACE, registerDemo } from './register.js';

export interface DemoOptions {
  apiUrl: string;
  /** The receiver's port and secret are the same on each run, so that its endpoints stay valid. */
  port: number;
  secret: string;
  settings: Settings;
}

/** Runs the example producers, and a receiver that prints what they caused. Hookrail runs on if it cannot. */
export async function startDemo(options: DemoOptions): Promise<{ stop(): Promise<void> }> {
  const { apiUrl, secret, settings } = options;
  let receiver: Service | undefined;
  try {
    receiver = await startDemoReceiver(options);
    await registerDemo({
      apiUrl,
      operatorKey: settings.HOOKRAIL_OPERATOR_KEY,
      receiverUrl: receiver.url,
      secret,
    });
  } catch (error) {
    // The user's own settings may rule the demo out, say by not allowing loopback receivers.
    console.log(`The demo stays off: ${(error as Error).message}`);
    return { stop: async () => receiver?.close() };
  }

  console.log(`Demo: a payments service and a CRM publish events for the workspace "${DEMO_WORKSPACE}".`);
  const kafka = { brokers: settings.KAFKA_BROKERS, topicPrefix: settings.HOOKRAIL_TOPIC_PREFIX };
  const databaseUrl = await ensurePaymentsDatabase(settings.DATABASE_URL);
  const producers = [
    await startPayments({ hookrail: kafka, databaseUrl, workspace: DEMO_WORKSPACE }),
    await startCrm(kafka, DEMO_WORKSPACE),
  ];
  return {
    async stop() {
      await Promise.all(producers.map((producer) => producer.close()));
      await receiver.close();
    },
  };
}

function startDemoReceiver({ port, secret, settings }: DemoOptions): Promise<Service> {
  let hasFailedOnce = false;
  return startReceiver({
    host: LOOPBACK,
    port,
    portAdvice: 'free that port and start again',
    secret,
    headerPrefix: settings.HOOKRAIL_HEADER_PREFIX,
    answer({ attempt }) {
      if (hasFailedOnce || attempt !== '1') return 204;
      hasFailedOnce = true;
      return 500;
    },
    onWebhook: (webhook) =>
      console.log(webhookLine(webhook) + (webhook.status === 500 ? ', to show a retry' : '')),
  });
}

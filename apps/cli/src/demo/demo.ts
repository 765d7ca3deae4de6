import { LOOPBACK } from '#local-stack/ports.js';
import type { Service } from '#runtime/http-server.js';
import { pause } from '#runtime/persist.js';
import type { Settings } from '#runtime/settings.js';
import { startCrm } from '../../../crm-producer/src/main.js';
import { startPayments } from '../../../payments-producer/src/main.js';
import { startReceiver } from '../listen/receiver.js';
import { webhookLine } from '../listen/webhook-line.js';
import { Customer, noteOn, PATHS } from './customer.js';
import { DEMO_WORKSPACE, demoApi, type DemoApi } from './demo-api.js';
import { ensurePaymentsDatabase } from './payments-database.js';
import { createPortalLink, isDisabled, registerDemo } from './register.js';

const POLL_MS = 1000;

interface DemoOptions {
  apiUrl: string;
  /** The receiver's port and secret are the same on each run, so that its endpoints stay valid. */
  port: number;
  secret: string;
  settings: Settings;
}

/** Runs the example producers, and a receiver that prints what they caused. Hookrail runs on if it cannot. */
export async function startDemo(options: DemoOptions): Promise<{ stop(): Promise<void> }> {
  const { apiUrl, secret, settings } = options;
  const call = demoApi(apiUrl, settings.HOOKRAIL_OPERATOR_KEY);
  const customer = new Customer();
  let receiver: Service | undefined;
  let link: string;
  try {
    receiver = await startDemoReceiver(options, customer);
    await registerDemo(call, receiver.url, secret);
    link = await createPortalLink(call);
  } catch (error) {
    // The user's own settings may rule the demo out, say by not allowing loopback receivers.
    console.log(`The demo stays off: ${(error as Error).message}`);
    return { stop: async () => receiver?.close() };
  }

  console.log(`Demo: a payments service and a CRM publish events for the workspace "${DEMO_WORKSPACE}".
See its healthy, flaky and dead endpoints in the portal:

  ${link}
`);
  const kafka = { brokers: settings.KAFKA_BROKERS, topicPrefix: settings.HOOKRAIL_TOPIC_PREFIX };
  const databaseUrl = await ensurePaymentsDatabase(settings.DATABASE_URL);
  const producers = [
    await startPayments({ hookrail: kafka, databaseUrl, workspace: DEMO_WORKSPACE }),
    await startCrm(kafka, DEMO_WORKSPACE),
  ];
  const stopping = new AbortController();
  const repair = untilDisabled(call, receiver.url + PATHS.dead, stopping.signal).then((wasDisabled) => {
    customer.isRepaired = wasDisabled;
    if (wasDisabled)
      console.log(
        `\nThe dead endpoint is disabled, and its receiver repaired. Reactivate it:\n\n  ${link}\n`,
      );
  });
  return {
    async stop() {
      stopping.abort();
      await Promise.all([repair, ...producers.map((producer) => producer.close())]);
      await receiver.close();
    },
  };
}

function startDemoReceiver({ port, secret, settings }: DemoOptions, customer: Customer): Promise<Service> {
  return startReceiver({
    host: LOOPBACK,
    port,
    portAdvice: 'free that port and start again',
    secret,
    headerPrefix: settings.HOOKRAIL_HEADER_PREFIX,
    answer: (webhook) => customer.answer(webhook),
    onWebhook: (webhook) => console.log(webhookLine(webhook) + noteOn(webhook.status)),
  });
}

/** False if the demo stops first. */
async function untilDisabled(call: DemoApi, endpointUrl: string, signal: AbortSignal): Promise<boolean> {
  while (!signal.aborted) {
    if (await isDisabled(call, endpointUrl).catch(() => false)) return true;
    await pause(POLL_MS, signal);
  }
  return false;
}

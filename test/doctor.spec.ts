import { randomBytes } from 'node:crypto';
import { expect, it, onTestFinished } from 'vitest';
import { kafkajs } from '#kafka/kafkajs.js';
import { readTopics } from '#kafka/read-topics.js';
import { startMailCatcher } from '#local-stack/mail-catcher.js';
import { freePort } from '#local-stack/ports.js';
import { runCli } from './support/cli.js';
import { createTopic } from './support/existing-topics.js';
import { sharedStack } from './support/shared-stack.js';
import { freshSettings } from './support/stack.js';
import { until } from './support/until.js';

const stack = await sharedStack({ dispatchers: 0 });
await stack.endpoint();

async function faultsWith(settings: object) {
  const { exitCode, all } = await runCli(['doctor'], { ...stack.env, ...settings });
  expect(exitCode).toBe(1);
  expect(all).not.toContain('hunter2');
  return all.match(/^FAULT .*\n.*/gm)!.map((text) => text.replace(/\s+/g, ' '));
}

const matching = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

it('finds no fault in a sound installation, also with an older key after a new one', async () => {
  const catcher = await startMailCatcher({ port: await freePort(), onMail() {} });
  onTestFinished(() => catcher.stop());
  const HOOKRAIL_ENCRYPTION_KEY = `${randomBytes(32).toString('base64')},${stack.env.HOOKRAIL_ENCRYPTION_KEY}`;

  const { exitCode, all } = await runCli(['doctor'], {
    ...stack.env,
    HOOKRAIL_ENCRYPTION_KEY,
    SMTP_URL: catcher.url,
  });

  expect(all).toMatch(/^(ok .*\n){7}\nNo faults found$/);
  expect(exitCode).toBe(0);
});

it('names a bad setting, a wrong database password, and an unreachable SMTP server and proxy at once', async () => {
  const url = new URL(stack.env.DATABASE_URL);
  url.password = 'hunter2';
  const SMTP_URL = `smtp://user:hunter2@127.0.0.1:${await freePort()}`;
  const HOOKRAIL_EGRESS_PROXY = SMTP_URL.replace('smtp:', 'http:');

  expect(
    await faultsWith({
      HOOKRAIL_LOG_RETENTION: 'hunter2',
      DATABASE_URL: url.href,
      SMTP_URL,
      HOOKRAIL_EGRESS_PROXY,
    }),
  ).toEqual(
    matching(
      /HOOKRAIL_LOG_RETENTION must/,
      /password authentication failed.* Fix: .*password in DATABASE_URL/,
      /SMTP server is unreachable.*ECONNREFUSED.* Fix: .*SMTP_URL/,
      /proxy does not answer.*ECONNREFUSED.* Fix: .*HOOKRAIL_EGRESS_PROXY/,
    ),
  );
});

it('names a pending migration, and leaves topics to the operator with --no-topics', async () => {
  const env = await freshSettings();
  const missing = /Missing.*\.events.* Fix: Run `hookrail migrate`/;
  expect(await faultsWith(env)).toEqual(
    matching(/migration is pending.* Fix: Run `hookrail migrate`/, missing),
  );

  const migrated = await runCli(['migrate', '--no-topics'], env);

  expect(migrated).toMatchObject({ exitCode: 0, stderr: expect.stringContaining('--print') });
  expect(await faultsWith(env)).toEqual(matching(missing));
});

it('names a wrong encryption key, missing topics and too short a retention', async () => {
  const { events, rejected } = stack.topics;
  const topic = await createTopic(stack.cluster);
  await stack.ok('PUT', '/sources/billing', {
    body: { topic, format: 'cloudevents', workspace: { constant: 'w' } },
  });
  await stack.cluster.withAdmin(async (admin) => {
    const configEntries = [{ name: 'retention.ms', value: '60000' }];
    const resources = [{ type: kafkajs.ConfigResourceTypes.TOPIC, name: events, configEntries }];
    await admin.alterConfigs({ validateOnly: false, resources });
    await admin.deleteTopics({ topics: [rejected, topic] });
    await until('the topics to go', async () =>
      (await admin.listTopics()).every((name) => name !== rejected && name !== topic),
    );
  });
  await until('the new retention', async () => {
    const [{ config }] = await readTopics(stack.cluster, [events]);
    return config['retention.ms'] === '60000';
  });

  expect(await faultsWith({ HOOKRAIL_ENCRYPTION_KEY: randomBytes(32).toString('base64') })).toEqual(
    matching(
      /HOOKRAIL_ENCRYPTION_KEY lacks the key .* 1 of the endpoints Fix: Put the earlier key back/,
      new RegExp(`Missing.*: ${rejected} Fix: Run`),
      /\.events has retention.ms=60000: .*too short.* Fix: .*retention.ms=604800000/,
      new RegExp(`${topic} of billing is missing`),
    ),
  );
});

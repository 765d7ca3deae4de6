import { createPrivateKey } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { Cluster } from '#kafka/cluster.js';
import { explainKafkaFailure } from '#kafka/failure-advice.js';
import { Publisher } from '#kafka/publisher.js';
import { HookrailProducer, type HookrailOptions } from '#producer/index.js';
import { readSettings } from '#runtime/settings.js';
import { makeCertificate } from '../support/certificates.js';
import { runCli } from '../support/cli.js';
import { KAFKA_PASSWORD, KAFKA_USER, startSecuredKafka } from '../support/secured-kafka.js';
import { sharedStack } from '../support/shared-stack.js';
import { TYPE } from '../support/stack.js';
import { until } from '../support/until.js';

const plan = { HOOKRAIL_TOPIC_PREFIX: 'secured', HOOKRAIL_PARTITIONS: '2', HOOKRAIL_REPLICATION_FACTOR: '1' };
const [kafka, printed] = await Promise.all([startSecuredKafka(), runCli(['migrate', '--print'], plan)]);
afterAll(() => kafka[Symbol.asyncDispose]());
await kafka.provide(printed.stdout);

const stack = await sharedStack({
  brokers: kafka.saslBrokers,
  settings: {
    ...plan,
    KAFKA_TLS_CA: kafka.caFile,
    KAFKA_SASL_MECHANISM: 'SCRAM-SHA-512',
    KAFKA_SASL_USERNAME: KAFKA_USER,
    KAFKA_SASL_PASSWORD: KAFKA_PASSWORD,
  },
});

const noSasl = { KAFKA_SASL_MECHANISM: '', KAFKA_SASL_USERNAME: '', KAFKA_SASL_PASSWORD: '' };
const listTopics = (settings: object) =>
  Cluster.fromSettings(readSettings({ ...stack.env, ...settings })).withAdmin((admin) => admin.listTopics());

function producerWith(sasl: HookrailOptions['sasl']) {
  const tls = { ca: kafka.authority.cert };
  const producer = new HookrailProducer({ brokers: kafka.saslBrokers, topicPrefix: 'secured', tls, sasl });
  onTestFinished(() => producer.onApplicationShutdown());
  return producer;
}

it('delivers with a retry and reads the lag, over SCRAM and TLS with only the printed ACLs', async () => {
  let requests = 0;
  const endpoint = await stack.endpoint({ policy: { waits: ['2s'] }, reply: () => (requests++ ? 200 : 500) });
  const event = { id: 'paid', workspace: endpoint.workspace, type: TYPE, data: {} };

  expect(await runCli(['publish'], stack.env, JSON.stringify(event))).toMatchObject({ exitCode: 0 });

  expect((await stack.delivery(endpoint, 'paid', 'SUCCEEDED')).attempts).toHaveLength(2);
  await until('the lag', async () => (await stack.ok('GET', '/overview')).lag?.router === 0);
  expect(stack.output()).not.toMatch(/authoriz/i);
  expect(stack.output()).not.toContain(KAFKA_PASSWORD);
  const foreign = stack.cluster.withAdmin((admin) => admin.createTopics({ topics: [{ topic: 'other' }] }));
  expect(explainKafkaFailure(await foreign.catch((error) => error)).fix).toContain('ACLs');
});

it('migrates without topics and passes the doctor, which names a wrong password', async () => {
  const [migrated, healthy, refused] = await Promise.all([
    runCli(['migrate', '--no-topics'], stack.env),
    runCli(['doctor'], stack.env),
    runCli(['doctor'], { ...stack.env, KAFKA_SASL_PASSWORD: 'hunter2' }),
  ]);

  expect(migrated).toMatchObject({ exitCode: 0, all: 'Tables are up to date' });
  expect(healthy).toMatchObject({ exitCode: 0, all: expect.stringMatching(/ok +topics/) });
  expect(refused.exitCode).toBe(1);
  expect(refused.all).toMatch(/FAULT brokers .*authentication failed.*\n +Fix: .*KAFKA_SASL_PASSWORD/);
  expect(refused.all).not.toContain('hunter2');
});

it.each(['PLAIN', 'SCRAM-SHA-256'])('logs in with %s', async (KAFKA_SASL_MECHANISM) => {
  expect(await listTopics({ KAFKA_SASL_MECHANISM })).toContain('secured.events');
});

it('logs in with a client certificate, whose key may be encrypted', async () => {
  const { cert, key } = await makeCertificate(KAFKA_USER, { issuer: kafka.authority });
  const settings = { ...noSasl, KAFKA_BROKERS: kafka.mtlsBrokers, KAFKA_TLS_CERT: cert, KAFKA_TLS_KEY: key };
  const encrypted = createPrivateKey(key).export({
    type: 'pkcs8',
    format: 'pem',
    cipher: 'aes-256-cbc',
    passphrase: 'open',
  });

  expect(await listTopics(settings)).toContain('secured.events');
  expect(
    await listTopics({ ...settings, KAFKA_TLS_KEY: encrypted, KAFKA_TLS_KEY_PASSPHRASE: 'open' }),
  ).toContain('secured.events');
});

it('refuses a broker of an unknown authority or another name, and says what is amiss', async () => {
  const faults = [
    { KAFKA_TLS_CA: '' },
    { KAFKA_BROKERS: kafka.saslBrokers.replace('localhost', '127.0.0.1') },
    { ...noSasl, KAFKA_BROKERS: kafka.mtlsBrokers },
  ];

  expect(await Promise.all(faults.map((each) => listTopics(each).catch(explainKafkaFailure)))).toMatchObject(
    ['KAFKA_TLS_CA', 'as their certificates do', 'KAFKA_TLS_CERT'].map((text) => ({
      fix: expect.stringContaining(text),
    })),
  );
});

it('logs in with OAUTHBEARER, and renews the token of an open connection', async () => {
  let issued = 0;
  const part = (value: object) => Buffer.from(JSON.stringify(value)).toString('base64url');
  const server = createServer(({ headers }, response) => {
    if (headers.authorization !== `Basic ${btoa('client:s3cret')}`) {
      return void response.writeHead(401).end('{"error":"invalid_client"}');
    }
    const claims = { sub: KAFKA_USER, exp: Math.floor(Date.now() / 1000) + 3600, jti: String(++issued) };
    response.end(
      JSON.stringify({ access_token: `${part({ alg: 'none' })}.${part(claims)}.`, expires_in: 1 }),
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const tokenUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/token`;
  const producer = producerWith({
    mechanism: 'oauthbearer',
    tokenUrl,
    clientId: 'client',
    clientSecret: 's3cret',
  });
  const endpoint = await stack.endpoint();
  const publish = () => producer.publish({ workspace: endpoint.workspace, type: TYPE, data: {} });

  await publish();
  const atFirst = issued;
  await until('a new token', async () => (await publish()) && issued > atFirst);

  await stack.delivery(endpoint, await publish(), 'SUCCEEDED');
  const settings = { KAFKA_SASL_MECHANISM: 'OAUTHBEARER', KAFKA_OAUTH_TOKEN_URL: tokenUrl };
  expect(await listTopics(settings).catch(explainKafkaFailure)).toMatchObject({
    cause: 'The token server answered 401 (invalid_client)',
  });
});

it('tells a producer that its login was refused', async () => {
  const producer = producerWith({ mechanism: 'plain', username: KAFKA_USER, password: 'hunter2' });

  await expect(producer.publish({ workspace: 'w', type: TYPE, data: {} })).rejects.toThrow(
    'refused the login',
  );
});

it('reads a source whose topic it may only read and describe', async () => {
  await kafka.provide(
    `  billing partitions=1 replicas=1 cleanup.policy=delete\n  topic literal billing Describe,Read`,
  );
  const endpoint = await stack.endpoint();
  const mapping = {
    workspace: { constant: endpoint.workspace },
    type: { constant: TYPE },
    id: { pointer: '/id' },
  };
  await stack.ok('PUT', '/sources/billing', {
    body: { topic: 'billing', ...mapping, data: { pointer: '/payment' } },
  });
  const publisher = new Publisher(kafka.administrator);
  onTestFinished(() => publisher.close());

  await publisher.publish([{ topic: 'billing', value: Buffer.from('{"id":"billed","payment":1}') }]);

  await stack.delivery(endpoint, 'billed', 'SUCCEEDED');
});

it('makes a lost topic again with those ACLs', async () => {
  await stack.dispatcher.kill();
  await kafka.administrator.withAdmin((admin) => admin.deleteTopics({ topics: [stack.topics.deliveries] }));

  const dispatcher = await stack.start(['dispatcher']);

  await until('the topic to be made', () => dispatcher.output().includes('Made missing topics again'));
  const endpoint = await stack.endpoint();
  await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');
});

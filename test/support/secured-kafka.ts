import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Cluster } from '#kafka/cluster.js';
import { kafkajs } from '#kafka/kafkajs.js';
import { startKafka } from '#local-stack/kafka.js';
import { choosePorts, LOOPBACK } from '#local-stack/ports.js';
import { makeCertificate } from './certificates.js';
import { until } from './until.js';

export const KAFKA_USER = 'hookrail';
export const KAFKA_PASSWORD = 'k4fka-s3cret';

const loginModule = (name: string, options = '') =>
  `org.apache.kafka.common.security.${name}LoginModule required ${options};`;

/**
 * A broker that denies whatever no ACL allows. One listener takes every SASL mechanism over TLS, one takes
 * client certificates, and a plain one serves its administrator.
 */
export async function startSecuredKafka() {
  const dir = await mkdtemp(join(tmpdir(), 'hookrail-test-'));
  await mkdir(join(dir, 'kafka'));
  const ports = await choosePorts(join(dir, 'kafka'), ['broker', 'controller', 'sasl', 'mtls']);
  const authority = await makeCertificate('authority', { isAuthority: true });
  const server = await makeCertificate('localhost', { issuer: authority });
  const caFile = join(dir, 'ca.pem');
  await writeFile(caFile, authority.cert);
  await writeFile(join(dir, 'server.pem'), `${server.key}\n${server.cert}`);
  const listeners = (host: string) =>
    `PLAINTEXT://${LOOPBACK}:${ports.broker},SASL_SSL://${host}:${ports.sasl},SSL://${host}:${ports.mtls}`;
  const sasl = 'listener.name.sasl_ssl';

  const kafka = await startKafka({
    dir,
    formatArgs: [256, 512].map(
      (bits) => `--add-scram=SCRAM-SHA-${bits}=[name=${KAFKA_USER},password=${KAFKA_PASSWORD}]`,
    ),
    settings: {
      listeners: `${listeners(LOOPBACK)},CONTROLLER://${LOOPBACK}:${ports.controller}`,
      'advertised.listeners': listeners('localhost'),
      'listener.security.protocol.map': 'PLAINTEXT:PLAINTEXT,CONTROLLER:PLAINTEXT,SASL_SSL:SASL_SSL,SSL:SSL',
      'authorizer.class.name': 'org.apache.kafka.metadata.authorizer.StandardAuthorizer',
      'super.users': 'User:ANONYMOUS',
      'ssl.keystore.type': 'PEM',
      'ssl.keystore.location': join(dir, 'server.pem'),
      'ssl.truststore.type': 'PEM',
      'ssl.truststore.location': caFile,
      'ssl.principal.mapping.rules': 'RULE:^CN=(.*)$/$1/',
      'listener.name.ssl.ssl.client.auth': 'required',
      'sasl.enabled.mechanisms': 'PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER',
      [`${sasl}.plain.sasl.jaas.config`]: loginModule(
        'plain.Plain',
        `user_${KAFKA_USER}="${KAFKA_PASSWORD}"`,
      ),
      [`${sasl}.scram-sha-256.sasl.jaas.config`]: loginModule('scram.Scram'),
      [`${sasl}.scram-sha-512.sasl.jaas.config`]: loginModule('scram.Scram'),
      // Kafka's built-in validator, which takes unsigned tokens.
      [`${sasl}.oauthbearer.sasl.jaas.config`]: loginModule(
        'oauthbearer.OAuthBearer',
        'unsecuredLoginStringClaim_sub="broker"',
      ),
      // kafkajs logs in again 10 s before this.
      [`${sasl}.oauthbearer.connections.max.reauth.ms`]: 11_000,
    },
  });
  const administrator = new Cluster({ brokers: [kafka.brokers] });

  return {
    authority,
    caFile,
    administrator,
    saslBrokers: `localhost:${ports.sasl}`,
    mtlsBrokers: `localhost:${ports.mtls}`,
    provide: (printed: string) => provide(administrator, printed),
    async [Symbol.asyncDispose]() {
      await kafka.kill();
      await rm(dir, { recursive: true, force: true });
    },
  };
}

/** Does what an administrator would with the output of `hookrail migrate --print`. */
function provide(administrator: Cluster, printed: string) {
  const topics = [...printed.matchAll(/^ +(\S+) +partitions=(\d+) replicas=(\d+) (.*)$/gm)].map(
    ([, topic, partitions, replicas, pairs]) => ({
      topic,
      numPartitions: Number(partitions),
      replicationFactor: Number(replicas),
      configEntries: [...pairs.matchAll(/(\S+)=(\S+)/g)].map(([, name, value]) => ({ name, value })),
    }),
  );
  const { AclResourceTypes, AclOperationTypes, AclPermissionTypes, ResourcePatternTypes } = kafkajs;
  const acl = [...printed.matchAll(/^ +(topic|group) +(\w+) +(\S+) +(\S+)$/gm)].flatMap(
    ([, resource, pattern, resourceName, operations]) =>
      operations.split(',').map((operation) => ({
        resourceType: AclResourceTypes[resource.toUpperCase()],
        resourcePatternType: ResourcePatternTypes[pattern.toUpperCase()],
        resourceName,
        principal: `User:${KAFKA_USER}`,
        host: '*',
        operation: AclOperationTypes[operation.replace(/\B(?=[A-Z])/g, '_').toUpperCase()],
        permissionType: AclPermissionTypes.ALLOW,
      })),
  );
  return administrator.withAdmin(async (admin) => {
    await admin.createTopics({ topics, waitForLeaders: false });
    await admin.createAcls({ acl });
    await until('the ACLs to hold', async () => (await admin.describeAcls(acl.at(-1)!)).resources.length > 0);
  });
}

import { MANAGING_OPERATIONS, planAcls } from '#kafka/acl-plan.js';
import { durability, planTopics, USUAL_REPLICAS } from '#kafka/topic-plan.js';
import { sourceRole, Topics } from '#kafka/topics.js';
import { readSettings } from '#runtime/settings.js';
import { consumerGroups } from '../../dispatcher/src/groups.js';

/** Lists what Hookrail needs of Kafka, for whoever manages it. It connects to nothing. */
export function printPlan(): void {
  const settings = readSettings(process.env, [
    'DATABASE_URL',
    'KAFKA_BROKERS',
    'HOOKRAIL_OPERATOR_KEY',
    'HOOKRAIL_ENCRYPTION_KEY',
  ]);
  const topics = new Topics(settings.HOOKRAIL_TOPIC_PREFIX);
  const plan = planTopics(topics, settings);
  const replicas = settings.HOOKRAIL_REPLICATION_FACTOR ?? USUAL_REPLICAS;
  const width = Math.max(...plan.map(({ topic }) => topic.length));

  const topicLines = plan.map(({ topic, partitions, config }) => {
    const pairs = Object.entries({ partitions, replicas, ...config, ...durability(replicas) });
    return `  ${topic.padEnd(width)}  ${pairs.map((pair) => pair.join('=')).join(' ')}`;
  });
  const groupLines = consumerGroups(topics, async () => {}).map(({ name }) => `  ${topics.group(name)}`);
  const aclLines = planAcls(topics, plan).map(
    ({ resource, pattern, name, operations }) =>
      `  ${resource}  ${pattern.padEnd(8)}  ${name.padEnd(width)}  ${operations.join()}`,
  );
  console.log(`Topics
${topicLines.join('\n')}

Consumer groups
${groupLines.join('\n')}
  ${topics.group(sourceRole('NAME'))}, for each source

ACLs to allow for Hookrail's user
${aclLines.join('\n')}

Each topic that a source reads needs Read and Describe.
Without --no-topics, migrate also needs ${MANAGING_OPERATIONS.join(', ')} on the topics above.
A service that publishes events needs only Write on ${topics.events}.`);
}

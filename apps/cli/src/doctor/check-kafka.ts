import { Cluster } from '#kafka/cluster.js';
import { explainKafkaFailure } from '#kafka/failure-advice.js';
import { readTopics } from '#kafka/read-topics.js';
import { planTopics } from '#kafka/topic-plan.js';
import { withinTime } from '#runtime/persist.js';
import type { Settings } from '#runtime/settings.js';
import type { Expectations } from './check-database.js';
import { compareTopics } from './compare-topics.js';
import { fault, ok, type Finding } from './finding.js';

const TIMEOUT_MS = 20_000;

export async function checkKafka(
  settings: Settings,
  expected: Promise<Expectations | undefined> | undefined,
): Promise<Finding[]> {
  try {
    const cluster = Cluster.fromSettings(settings);
    const plan = planTopics(cluster.topics, settings);
    const late = () => new Error('Connection timeout');
    const actual = await withinTime(
      readTopics(
        cluster,
        plan.map(({ topic }) => topic),
      ),
      TIMEOUT_MS,
      late,
    );
    const findings = compareTopics(plan, actual);

    const deliveries = actual.find(({ topic }) => topic === cluster.topics.deliveries);
    const { partitions: known, sources = [] } = (await expected) ?? {};
    if (deliveries && known !== undefined && (known === 0 || known > deliveries.partitions)) {
      const text = `The database counts ${known} partitions of ${deliveries.topic}, which has ${deliveries.partitions}`;
      findings.push(fault('topics', text, 'Run `hookrail migrate`, with --no-topics if you manage them.'));
    }
    if (findings.length === 0) findings.push(ok('topics', `All ${plan.length} are as planned`));
    if (sources.length > 0)
      findings.push(...(await withinTime(checkSources(cluster, sources), TIMEOUT_MS, late)));
    return [ok('brokers', 'Connected'), ...findings];
  } catch (error) {
    const { cause, fix } = explainKafkaFailure(error);
    return [fault('brokers', `Cannot use KAFKA_BROKERS: ${cause}`, fix)];
  }
}

async function checkSources(cluster: Cluster, sources: Expectations['sources']): Promise<Finding[]> {
  const existing = await cluster.withAdmin((admin) => admin.listTopics());
  const fix = 'Create it, grant Read and Describe on it, or delete the source.';
  const faults = sources
    .filter(({ topic }) => !existing.includes(topic))
    .map(({ name, topic }) =>
      fault('sources', `The topic ${topic} of ${name} is missing, or hidden from this user`, fix),
    );
  return faults.length > 0 ? faults : [ok('sources', 'Their topics exist')];
}

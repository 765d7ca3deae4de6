import type { PlannedTopic } from '#kafka/topic-plan.js';
import { fault, warning, type Finding } from './finding.js';

/** To Kafka, -1 is no limit. */
const limit = (value: string | undefined) => (Number(value) < 0 ? Infinity : Number(value));

export function compareTopics(plan: PlannedTopic[], actual: PlannedTopic[]): Finding[] {
  const missing: string[] = [];
  const findings = plan.flatMap((planned) => {
    const found = actual.find(({ topic }) => topic === planned.topic);
    if (!found) missing.push(planned.topic);
    return found ? compare(planned, found) : [];
  });
  if (missing.length === 0) return findings;
  const fix =
    'Run `hookrail migrate`, or create the topics and ACLs that `hookrail migrate --print` lists.' +
    (actual.length === 0 ? ' Check HOOKRAIL_TOPIC_PREFIX too.' : '');
  return [fault('topics', `Missing, or hidden from this user: ${missing.join(', ')}`, fix), ...findings];
}

function compare({ topic, config: wanted, partitions }: PlannedTopic, found: PlannedTopic): Finding[] {
  const findings: Finding[] = [];
  const { config } = found;
  const isLower = (name: string) => limit(config[name]) < limit(wanted[name]);
  const report = (as: typeof fault, name: string, harm: string) => {
    const fix = `Run \`hookrail migrate\`, or set ${name}=${wanted[name]} on the topic.`;
    findings.push(as('topics', `${topic} has ${name}=${config[name]}: ${harm}`, fix));
  };

  if (isLower('retention.ms')) {
    report(fault, 'retention.ms', 'the retention is too short, and records may expire unread');
  } else if (limit(config['retention.ms']) > limit(wanted['retention.ms'])) {
    report(warning, 'retention.ms', 'records are kept longer than planned');
  }
  if (isLower('retention.bytes')) report(warning, 'retention.bytes', 'a backlog may be dropped unread');
  if (isLower('max.message.bytes')) report(warning, 'max.message.bytes', 'large records may be refused');
  if (config['cleanup.policy']?.includes('compact')) {
    report(fault, 'cleanup.policy', 'compaction drops records that share a key');
  }
  if (config['message.timestamp.type'] !== wanted['message.timestamp.type']) {
    report(warning, 'message.timestamp.type', "records expire by their producers' clocks");
  }
  if (found.partitions < partitions) {
    const fix = `Run \`hookrail migrate\`, or give the topic ${partitions} partitions.`;
    findings.push(warning('topics', `${topic} has ${found.partitions} of ${partitions} partitions`, fix));
  }
  return findings;
}

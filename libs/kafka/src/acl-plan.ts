import type { PlannedTopic } from './topic-plan.js';
import type { Topics } from './topics.js';

export interface PlannedAcl {
  resource: 'topic' | 'group';
  pattern: 'literal' | 'prefixed';
  name: string;
  operations: string[];
}

/** What `hookrail migrate` needs besides on each topic, unless it is to leave them alone. */
export const MANAGING_OPERATIONS = ['Create', 'Alter', 'AlterConfigs'];

/** All that the API, dispatchers, `doctor` and `migrate --no-topics` need. None is on the cluster itself. */
export function planAcls(topics: Topics, plan: PlannedTopic[]): PlannedAcl[] {
  const onTopics = plan.map(({ topic }): PlannedAcl => {
    const operations = ['Describe', 'DescribeConfigs', 'Write'];
    if (topic === topics.events || topics.holdsPointers(topic)) operations.push('Read');
    // A dispatcher makes these again when it finds them gone.
    if (topics.holdsPointers(topic)) operations.push('Create');
    return { resource: 'topic', pattern: 'literal', name: topic, operations };
  });
  return [
    ...onTopics,
    { resource: 'group', pattern: 'prefixed', name: topics.group(''), operations: ['Describe', 'Read'] },
  ];
}

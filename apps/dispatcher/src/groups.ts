import type { GroupOptions } from '#kafka/group-member.js';
import type { Topics } from '#kafka/topics.js';
import type { Role } from './roles.js';

const maxBytesPerPartition = 256 * 1024;

export const routerFetches = { maxWaitMs: 1000, maxBytesPerPartition };

/** The consumer group of each role that has one. */
export function consumerGroups(
  topics: Topics,
  onMissingTopic: () => Promise<void>,
): (GroupOptions & { name: Role })[] {
  return [
    { name: 'router', topics: [topics.events], ...routerFetches },
    { name: 'sender', topics: [topics.deliveries], maxWaitMs: 1000, maxBytesPerPartition, onMissingTopic },
    // A rung that is released is read at the next fetch, so this wait adds to a retry's lateness.
    {
      name: 'ladder',
      topics: [...topics.rungByTopic.keys()],
      maxWaitMs: 400,
      maxBytesPerPartition,
      onMissingTopic,
    },
  ];
}

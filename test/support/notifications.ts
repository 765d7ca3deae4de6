import type { Stack } from './stack.js';
import { readTopic } from './topics.js';
import { until } from './until.js';

/** An endpoint's notifications without repeats, once there are at least `count`. */
export const notificationsAbout = (stack: Stack, { id }: { id: string }, count: number) =>
  until(
    `${count} notifications`,
    async () => {
      const records = await readTopic(stack.env.KAFKA_BROKERS, stack.topics.notifications);
      const texts = new Set(records.filter(({ key }) => key === id).map(({ payload }) => payload!));
      return texts.size >= count && [...texts].map((text) => JSON.parse(text));
    },
    60_000,
  );

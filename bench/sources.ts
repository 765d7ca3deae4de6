import { createTopic } from '../test/support/existing-topics.js';
import { TYPE, type Stack } from '../test/support/stack.js';
import { topicIntake, type Intake } from './intakes.js';
import type { Workload } from './workload.js';

/** A source on a new topic with as many partitions as the events topic. */
async function sourceIntake({ cluster, topics, ok }: Stack): Promise<Intake> {
  const { length } = await cluster.withAdmin((admin) => admin.fetchTopicOffsets(topics.events));
  const topic = await createTopic(cluster, undefined, length);
  await ok('PUT', '/sources/billing', {
    body: {
      topic,
      workspace: { header: 'tenant' },
      type: { pointer: '/kind' },
      id: { pointer: '/meta/id' },
      data: { pointer: '/payment' },
    },
  });
  return topicIntake(cluster, ({ id, workspace, data }) => ({
    topic,
    key: workspace,
    headers: { tenant: workspace },
    value: Buffer.from(`{"kind":"${TYPE}","meta":{"id":"${id}"},"payment":${data}}`),
  }));
}

export const sourceWorkloads: Record<string, Workload> = {
  source: {
    async round(rig, events) {
      const audiences = await rig.audiences(100, 1, 'quick');
      const intake = await sourceIntake(rig.stack);
      const native = await rig.measure({ via: 'kafka', audiences, events });
      const source = await rig.measure({ via: intake, audiences, events }).finally(() => intake.close());
      return {
        'per second': source.perSecond,
        native: native.perSecond,
        ratio: source.perSecond / native.perSecond,
        'dispatcher µs': source.dispatcher,
        'native µs': native.dispatcher,
      };
    },
  },
};

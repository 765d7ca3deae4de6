import { execa } from 'execa';
import { HookrailProducer, rawJson } from '#producer/index.js';
import { createTopic } from '../test/support/existing-topics.js';
import { hookrail } from '../test/support/hookrail-process.js';
import { ensureKcat } from '../test/support/outside-programs.js';
import { TYPE, type Stack } from '../test/support/stack.js';
import { besideSpread } from './beside-spread.js';
import { asRecord, httpIntake, topicIntake, type Intake } from './intakes.js';
import type { Workload } from './workload.js';

/** A source on a new topic with as many partitions as the events topic. */
async function sourceIntake({ cluster, topics, ok }: Stack): Promise<Intake> {
  const { length } = await cluster.withAdmin((admin) => admin.fetchTopicOffsets(topics.events));
  const topic = await createTopic(cluster, undefined, length);
  await ok('PUT', `/sources/${topic}`, {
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

function moduleIntake({ env }: Stack): Intake {
  const producer = new HookrailProducer({
    brokers: env.KAFKA_BROKERS,
    topicPrefix: env.HOOKRAIL_TOPIC_PREFIX,
  });
  return {
    eventsPerCall: 1,
    callsAtOnce: 200,
    publish([event]) {
      const { id, workspace, data } = event!;
      return producer.publish({ id, workspace, type: TYPE, data: rawJson(data) });
    },
    close: () => producer.onApplicationShutdown(),
  };
}

/** All of a flood as the input of one run of a program. */
const programIntake = (publish: Intake['publish']): Intake => ({
  eventsPerCall: Infinity,
  callsAtOnce: 1,
  publish,
  close: async () => {},
});

const commandIntake = ({ env }: Stack) =>
  programIntake(async (events) => {
    const { exitCode, all } = await hookrail(['publish'], env, { input: events.map(asRecord).join('\n') });
    if (exitCode !== 0) throw new Error(`Publishing failed:\n${all}`);
  });

/** kafkajs writes gzip alone, so the codecs come from kcat. */
const kcatIntake =
  (codec: string) =>
  async ({ env, topics }: Stack) => {
    await ensureKcat();
    return programIntake((events) =>
      execa('kcat', ['-P', '-b', env.KAFKA_BROKERS, '-t', topics.events, '-z', codec, '-K', '\t'], {
        input: events.map((event) => `${event.workspace}\t${asRecord(event)}`).join('\n'),
      }),
    );
  };

const through = (open: (stack: Stack) => Intake | Promise<Intake>) =>
  besideSpread(async (rig) => ({ via: rig.closeAtEnd(await open(rig.stack)) }));

/** `spread` through each of the other ways to publish. */
export const publisherWorkloads: Record<string, Workload> = {
  ...Object.fromEntries(
    ['gzip', 'snappy', 'lz4', 'zstd'].map((codec) => [codec, through(kcatIntake(codec))]),
  ),
  module: through(moduleIntake),
  source: through(sourceIntake),
  'http-arrays': through((stack) => httpIntake(stack, 1000)),
  publish: through(commandIntake),
};

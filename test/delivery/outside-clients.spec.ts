import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import { expect, inject, it } from 'vitest';
import { findJava } from '#local-stack/java.js';
import { sharedStack } from '../support/shared-stack.js';
import { lagOf } from '../support/topics.js';
import { until } from '../support/until.js';
import { dataOf, verify } from '../support/verify.js';

const stack = await sharedStack();
const brokers = stack.env.KAFKA_BROKERS;
const codecs = ['none', 'gzip', 'snappy', 'lz4', 'zstd'];

const webhooks = createRequire(import.meta.url)('@octokit/webhooks-examples');
const examples = webhooks.flatMap(({ name, examples }) =>
  examples.map((example, index) => ({
    id: `${name}-${index}`,
    type: `github.${name}`,
    data: JSON.stringify(example, null, index % 2),
  })),
);
for (const { name } of webhooks) {
  await stack.ok('PUT', `/event-types/github.${name}`, { body: { description: name, example: {} } });
}

it.for(codecs)(
  "delivers all of GitHub's example payloads byte for byte, from kcat with %s",
  async (codec) => {
    const { workspace, receiver, secret } = await stack.endpoint();
    const input = examples
      .map(
        ({ id, type, data }) =>
          `{"id":"${id}","workspace":"${workspace}","type":"${type}","data":${data}}\x1e`,
      )
      .join('');
    await execa('kcat', ['-P', '-b', brokers, '-t', stack.topics.events, '-z', codec, '-D', '\x1e'], {
      input,
    });

    const requests = await receiver.waitForCount(examples.length);
    expect(examples.length).toBeGreaterThan(300);
    const received = new Map(requests.map((request) => [verify(secret, request).eventId, dataOf(request)]));
    expect(examples.filter(({ id, data }) => received.get(id) !== data).map(({ id }) => id)).toEqual([]);
  },
);

it("delivers what Java's producer committed in each codec, and nothing that it aborted", async () => {
  const endpoint = await stack.endpoint();
  const source = fileURLToPath(new URL('../support/ProduceInJava.java', import.meta.url));
  const program = ['-XX:TieredStopAtLevel=1', '-cp', inject('kafkaClasspath'), source];
  await execa((await findJava()).program, [...program, brokers, stack.topics.events, endpoint.workspace]);

  await until('no lag', async () => (await lagOf(stack.cluster, 'router', stack.topics.events)) === 0);
  const requests = await endpoint.receiver.waitForCount(codecs.length * 51);
  for (const request of requests)
    expect(dataOf(request)).toBe(`"${request.eventId.split('-')[1].repeat(1000)}"`);
  expect(await stack.sql(`select id from hookrail.events where id like 'aborted-%'`)).toEqual([]);
});

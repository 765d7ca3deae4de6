import { describe, expect, it } from 'vitest';
import { startDnsServer } from '../support/dns-server.js';
import { lifecycle } from '../support/lifecycle.js';
import { startOwnServices } from '../support/own-services.js';
import { startStack } from '../support/stack.js';
import { until } from '../support/until.js';

const holdFirst = ({ attempt }) => (attempt === 1 ? 'never' : 200);

describe.concurrent('a request in flight', () => {
  it('is taken over after kill -9, with the same id and no attempt spent', async () => {
    await using stack = await startStack();
    const endpoint = await stack.endpoint({ reply: holdFirst, policy: { timeout: '5s', waits: [] } });
    const eventId = await stack.publish(endpoint);
    const first = await endpoint.receiver.waitFor(eventId);
    await stack.dispatcher.kill();
    await stack.start(['dispatcher']);

    const { attempts } = await stack.delivery(endpoint, eventId, 'SUCCEEDED');
    expect(attempts).toMatchObject([{ errorCode: 'OUTCOME_UNKNOWN' }, { responseStatus: 200 }]);
    expect(endpoint.receiver.requests.map(({ id }) => id)).toEqual([first.id, first.id]);
  });

  it('is taken over from a frozen owner, whose late result joins the log and changes no state', async () => {
    await using stack = await startStack();
    const endpoint = await stack.endpoint({ reply: holdFirst, policy: { timeout: '5s', waits: ['10ms'] } });
    const eventId = await stack.publish(endpoint);
    await endpoint.receiver.waitFor(eventId);
    stack.dispatcher.signal('SIGSTOP');
    await stack.start(['dispatcher']);
    await stack.delivery(endpoint, eventId, 'SUCCEEDED');
    stack.dispatcher.signal('SIGCONT');

    const delivery = await until('the late outcome', async () => {
      const found = await stack.delivery(endpoint, eventId, 'SUCCEEDED');
      return found.attempts[0].errorCode === 'TIMEOUT' && found;
    });
    expect(delivery.attemptCount).toBe(2);
    expect((await lifecycle(stack).read(endpoint)).failingSince).toBeNull();
    await stack.dispatcher.ready();
    await stack.delivery(endpoint, await stack.publish(endpoint), 'SENDING');
    expect(endpoint.receiver.requests.filter((request) => request.eventId === eventId)).toHaveLength(2);
  });
});

describe.concurrent("Hookrail's own faults", () => {
  it('spend no attempt while Kafka is stopped: a resend is sent, and publishing is refused at once', async () => {
    await using services = await startOwnServices();
    await using stack = await startStack(services.addresses);
    const endpoint = await stack.endpoint();
    const eventId = await stack.publish(endpoint);
    const delivery = await stack.delivery(endpoint, eventId, 'SUCCEEDED');
    const post = () =>
      stack.call('POST', '/events', {
        body: { workspace: endpoint.workspace, type: 'payment.paid', data: 1 },
      });

    await services.kafka.kill();
    expect((await lifecycle(stack).resend(endpoint, delivery)).status).toBe(202);
    expect((await post()).status).toBe(503);
    await until('an answer that waits for nothing', async () =>
      (await post()).body.detail.includes('nothing was published'),
    );
    await services.kafka.start();

    expect((await stack.delivery(endpoint, eventId, 'SUCCEEDED')).attemptCount).toBe(2);
    const accepted = await until('publishing to work again', async () => (await post()).body.id);
    await endpoint.receiver.waitFor(accepted);
  });

  it('spend no attempt while no name server answers', async () => {
    const dns = await startDnsServer();
    dns.names.set('shop.test', '127.0.0.1');
    await using stack = await startStack({ settings: { HOOKRAIL_DNS_SERVERS: dns.address } });
    const receiver = await stack.receiver();
    const url = `http://shop.test:${receiver.port}/`;
    const endpoint = await stack.endpoint({ url, policy: { timeout: '1s', waits: [] } });

    dns.names.set('*', 'silence');
    const eventId = await stack.publish(endpoint);
    const readiness = async () => (await (await fetch(`${stack.dispatcher.url}/readyz`)).json()) as any;
    await until('/readyz to name the outage', async () => (await readiness()).details.dns.status === 'down');
    dns.names.delete('*');

    expect((await stack.delivery(endpoint, eventId, 'SUCCEEDED')).attemptCount).toBe(1);
    await stack.dispatcher.ready();
  });

  it('spend no attempt while the encryption key is wrong', async () => {
    await using stack = await startStack({ dispatchers: 0 });
    const wrong = await stack.start(['dispatcher'], {
      HOOKRAIL_ENCRYPTION_KEY: Buffer.alloc(32).toString('base64'),
    });
    const endpoint = await stack.endpoint({ policy: { waits: [] } });
    const eventId = await stack.publish(endpoint);
    await until('the fault in the log', () => wrong.output().includes('HOOKRAIL_ENCRYPTION_KEY lacks'));
    await wrong.stop();
    await stack.start(['dispatcher']);

    expect((await stack.delivery(endpoint, eventId, 'SUCCEEDED')).attemptCount).toBe(1);
  });

  it('lose nothing when the deliveries and delay topics are deleted, which are then made again', async () => {
    await using stack = await startStack();
    const endpoint = await stack.endpoint({
      reply: ({ attempt }) => (attempt === 1 ? 500 : 200),
      policy: { waits: ['6s'] },
    });
    const waiting = await stack.publish(endpoint);
    await stack.delivery(endpoint, waiting, 'RETRYING');
    const topics = [stack.topics.deliveries, ...stack.topics.rungByTopic.keys()];
    await stack.cluster.withAdmin((admin) => admin.deleteTopics({ topics }));

    for (const id of [waiting, await stack.publish(endpoint)])
      await stack.delivery(endpoint, id, 'SUCCEEDED');
    await until('the topics to be made again', () =>
      stack.dispatcher.output().includes('Made missing topics'),
    );
    await stack.dispatcher.ready();
    const hops = await stack.dispatcher.metric('hookrail_ladder_hops_total');
    await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');
    expect(await stack.dispatcher.metric('hookrail_ladder_hops_total')).toBeGreaterThan(hops);
  });
});

import { describe, expect, it, onTestFinished } from 'vitest';
import { startTcpProxy } from '../../chaos/rig/tcp-proxy.js';
import { startStack } from '../support/stack.js';
import { until } from '../support/until.js';

/** Passes everything on to PostgreSQL. Once armed, it turns the answer to one stored batch into a broken connection. */
async function startForgetfulProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const fields = 'SFATAL\0C57P01\0Mterminating connection\0\0';
  const fatal = Buffer.from(`E\0\0\0${String.fromCharCode(fields.length + 4)}${fields}`, 'latin1');
  const state = { isArmed: false };
  const proxy = await startTcpProxy(Number(url.port), (toServer, toClient) => {
    let isDoomed = false;
    return {
      fromClient(bytes) {
        if (state.isArmed && bytes.includes('\0store-batch')) [isDoomed, state.isArmed] = [true, false];
        toServer(bytes);
      },
      fromServer(bytes) {
        if (!isDoomed) toClient(bytes);
        else if (bytes.includes('Z\0\0\0\x05I')) toClient(fatal);
      },
    };
  });
  url.port = String(proxy.port);
  return Object.assign(state, proxy, { url: url.href });
}

describe('a delivery that is leased as it is stored', () => {
  it('spends no attempt if the answer to that statement is lost', async () => {
    await using stack = await startStack({ dispatchers: 0 });
    const proxy = await startForgetfulProxy(stack.env.DATABASE_URL);
    onTestFinished(() => proxy.close());
    await (await stack.start(['dispatcher'], { DATABASE_URL: proxy.url })).ready();
    const endpoint = await stack.endpoint();
    await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');

    proxy.isArmed = true;
    const { attempts } = await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');
    expect(proxy.isArmed).toBe(false);
    expect(attempts).toMatchObject([{ number: 1, responseStatus: 200 }]);
    expect(endpoint.receiver.requests).toHaveLength(2);
  });

  it('is sent once when a wide fan-out is published twice, and holds no slot afterwards', async () => {
    await using stack = await startStack();
    const workspace = await stack.workspace();
    const receiver = await stack.receiver();
    for (let made = 0; made < 10; made++) await stack.endpoint({ workspace, url: `${receiver.url}/${made}` });
    const publishAll = (count: number) =>
      Promise.all(Array.from({ length: count }, (_, n) => stack.publish({ workspace }, { id: `e${n}` })));
    await publishAll(250);
    await receiver.waitForCount(2500);

    await publishAll(260);
    await receiver.waitForCount(2600);
    await until(
      'the repeats',
      async () => (await stack.dispatcher.metric('hookrail_events_total{result="repeat"}')) === 250,
    );
    expect(await stack.dispatcher.stop()).toBe(0);
    expect(new Set(receiver.requests.map(({ id }) => id)).size).toBe(2600);
    expect(receiver.requests).toHaveLength(2600);
  });
});

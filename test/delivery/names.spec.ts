import { describe, expect, it } from 'vitest';
import { startDnsServer } from '../support/dns-server.js';
import { sharedStack } from '../support/shared-stack.js';
import { until } from '../support/until.js';

const dns = await startDnsServer();
// 127.0.0.2 is loopback too, but stands for a private address that the operator has not allowed.
const stack = await sharedStack({
  settings: { HOOKRAIL_DNS_SERVERS: dns.address, HOOKRAIL_ALLOWED_NETWORKS: '127.0.0.1/32,::1/128' },
});

async function endpointNamed(name, options = {}) {
  const receiver = await stack.receiver();
  dns.names.set(new URL(`http://${name}`).hostname, '127.0.0.1');
  return { ...(await stack.endpoint({ url: `http://${name}:${receiver.port}/hook`, ...options })), receiver };
}

describe.concurrent("an endpoint's name", () => {
  it.for(['shop.test', 'my_app.test', 'ação.test', 'localhost'])(
    '%s is resolved and called',
    async (name) => {
      const endpoint = await endpointNamed(name);
      const request = await endpoint.receiver.waitFor(await stack.publish(endpoint));

      expect(request.headers.host).toBe(new URL(`http://${name}:${endpoint.receiver.port}`).host);
    },
  );

  it('may be [::1] when that is allowed', async () => {
    const receiver = await stack.receiver(200, '::1');
    const endpoint = await stack.endpoint({ url: receiver.url });

    expect((await receiver.waitFor(await stack.publish(endpoint))).url).toBe('/hook');
  });

  it('that fails to resolve once is an ordinary failed attempt', async () => {
    const endpoint = await endpointNamed('flaky.test', { policy: { waits: ['1s'] } });
    dns.names.set('flaky.test', 'NXDOMAIN');
    const eventId = await stack.publish(endpoint);
    await stack.delivery(endpoint, eventId, 'RETRYING');
    dns.names.set('flaky.test', '127.0.0.1');

    expect((await stack.delivery(endpoint, eventId, 'SUCCEEDED')).attempts).toMatchObject([
      { errorCode: 'DNS_ERROR', errorMessage: 'The name flaky.test has no address (ENOTFOUND)' },
      { responseStatus: 200 },
    ]);
  });

  it('whose lookups stall holds up no other host', async () => {
    const stalled = await endpointNamed('stalled.test');
    const healthy = await endpointNamed('healthy.test');
    dns.names.set('stalled.test', 'silence');
    const asked = dns.asked.length;
    await stack.publishMany(stalled, 50);
    await until('a stalled lookup', () => dns.asked.includes('stalled.test', asked));

    await stack.delivery(healthy, await stack.publish(healthy), 'SUCCEEDED');
    expect((await stack.ok('GET', '/deliveries?status=RETRYING', stalled)).data).toEqual([]);
  });

  it('that has come to resolve to a private address is refused before connecting', async () => {
    const inside = await stack.receiver(200, '127.0.0.2');
    let connections = 0;
    inside.server.on('connection', () => connections++);
    const url = `http://turncoat.test:${inside.port}/`;
    const endpoint = await endpointNamed('turncoat.test', { url, policy: { waits: [] } });
    dns.names.set('turncoat.test', '127.0.0.2');

    const { attempts } = await stack.delivery(endpoint, await stack.publish(endpoint), 'FAILED');
    expect(attempts).toMatchObject([{ errorCode: 'ADDRESS_FORBIDDEN' }]);
    expect(connections).toBe(0);
  });

  it("is called as registered, with the URL's userinfo as Basic and masked in the log", async () => {
    const receiver = await stack.receiver(({ headers, response }) =>
      response.end(`${headers.authorization} a@b p:ss`),
    );
    const url = `http://a%40b:p%3Ass@127.0.0.1:${receiver.port}/a%2Fb//c/?z=1&a=%20+&a`;
    const endpoint = await stack.endpoint({ url });
    const delivery = await stack.delivery(endpoint, await stack.publish(endpoint), 'SUCCEEDED');

    expect(receiver.requests[0].url).toBe('/a%2Fb//c/?z=1&a=%20+&a');
    expect(receiver.requests[0].headers.authorization).toBe(`Basic ${btoa('a@b:p:ss')}`);
    expect(delivery.responseBody).toBe('******** ******** ********');
  });
});

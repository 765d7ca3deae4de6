import { LOOPBACK } from '#local-stack/ports.js';
import { startTcpProxy, type Relay, type TcpProxy } from './tcp-proxy.js';

const PRODUCE = 0;
const METADATA = 3;
const FIND_COORDINATOR = 10;

/** A proxy to each broker. It puts its own addresses in the brokers' answers, so that no client goes around it. */
export async function startKafkaProxy(brokers: string) {
  const proxies = new Map<number, TcpProxy>();
  /** `onProduced` is called once a broker has taken records, before their producer can know. */
  const state: { onProduced?: () => void } = {};

  const relay: Relay = (toServer, toClient) => {
    const asked = new Map<number, number>();
    return {
      fromClient: eachFrame((request) => {
        asked.set(request.readInt32BE(8), request.readInt16BE(4));
        toServer(request);
      }),
      fromServer: eachFrame((response) => {
        const correlation = response.readInt32BE(4);
        const api = asked.get(correlation);
        asked.delete(correlation);
        if (api === PRODUCE) state.onProduced?.();
        if (api === METADATA || api === FIND_COORDINATOR) {
          for (const [port, proxy] of proxies) readdress(response, port, proxy.port);
        }
        toClient(response);
      }),
    };
  };
  for (const broker of brokers.split(',')) {
    const port = Number(broker.split(':')[1]);
    proxies.set(port, await startTcpProxy(port, relay));
  }

  return Object.assign(state, {
    brokers: [...proxies.values()].map(({ port }) => `${LOOPBACK}:${port}`).join(),
    silence: () => proxies.forEach((proxy) => proxy.silence()),
    close: () => proxies.forEach((proxy) => proxy.close()),
  });
}

/** Kafka's messages each start with their length. */
function eachFrame(handle: (frame: Buffer) => void): (bytes: Buffer) => void {
  let pending: Buffer = Buffer.alloc(0);
  return (bytes) => {
    pending = pending.length > 0 ? Buffer.concat([pending, bytes]) : bytes;
    while (pending.length >= 4 && pending.length >= 4 + pending.readInt32BE()) {
      const end = 4 + pending.readInt32BE();
      handle(pending.subarray(0, end));
      pending = pending.subarray(end);
    }
  };
}

/** An address is a host's name, followed by its port in four bytes. */
function readdress(response: Buffer, from: number, to: number): void {
  for (let at = 0; (at = response.indexOf(LOOPBACK, at)) >= 0;) {
    at += LOOPBACK.length;
    if (response.readInt32BE(at) === from) response.writeInt32BE(to, at);
  }
}

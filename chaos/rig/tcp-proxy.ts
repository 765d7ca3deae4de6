import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { LOOPBACK } from '#local-stack/ports.js';

type Forward = (bytes: Buffer) => void;

/** Stands in the middle of one connection, and passes on what it sees fit. */
export type Relay = (toServer: Forward, toClient: Forward) => { fromClient: Forward; fromServer: Forward };

/** A loopback proxy to one loopback port. */
export async function startTcpProxy(serverPort: number, relay: Relay) {
  const links = new Set<{ sockets: Socket[]; isSilent: boolean }>();
  const listener = createServer({ noDelay: true, allowHalfOpen: true }, (client) => {
    const server = connect({ host: LOOPBACK, port: serverPort, noDelay: true, allowHalfOpen: true });
    const link = { sockets: [client, server], isSilent: false };
    links.add(link);
    const { fromClient, fromServer } = relay(
      (bytes) => server.write(bytes),
      (bytes) => client.write(bytes),
    );
    client.on('data', (bytes) => link.isSilent || fromClient(bytes));
    server.on('data', (bytes) => link.isSilent || fromServer(bytes));
    const hangUp = () => {
      if (link.isSilent) return;
      links.delete(link);
      for (const socket of link.sockets) socket.destroySoon();
    };
    for (const socket of link.sockets) socket.on('end', hangUp).on('error', hangUp);
  });
  await once(listener.listen(0, LOOPBACK), 'listening');

  return {
    port: (listener.address() as AddressInfo).port,
    /** The present connections carry nothing more, not even their closing. New ones work. */
    silence() {
      for (const link of links) link.isSilent = true;
    },
    close() {
      listener.close();
      for (const { sockets } of links) for (const socket of sockets) socket.destroy();
    },
  };
}

export type TcpProxy = Awaited<ReturnType<typeof startTcpProxy>>;

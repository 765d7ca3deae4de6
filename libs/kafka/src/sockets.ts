import { connect, isIP } from 'node:net';
import { connect as connectTls } from 'node:tls';
import type { ISocketFactory } from 'kafkajs';
import { ADDRESS_TIMEOUT_MS } from '#domain/address-timeout.js';

/** The longest that a broker is asked to hold an answer back: for a group to form, or for its replicas. */
export const BROKER_WAIT_MS = 10_000;
export const SILENCE_LIMIT_MS = BROKER_WAIT_MS + 2000;
const KEEP_ALIVE_MS = 30_000;

/** Sockets that close when a request gets no answer. kafkajs would retry on a silent connection for ever. */
export const socketFactory: ISocketFactory = ({ host, port, ssl, onConnect }) => {
  const address = { host, port, autoSelectFamilyAttemptTimeout: ADDRESS_TIMEOUT_MS };
  const socket = ssl
    ? connectTls({ ...ssl, ...address, servername: isIP(host) ? undefined : host }, onConnect)
    : connect(address, onConnect);
  socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_MS);
  let waitingSince: number | undefined;

  const write = socket.write.bind(socket);
  socket.write = ((...parts: Parameters<typeof write>) => {
    waitingSince ??= performance.now();
    return write(...parts);
  }) as typeof write;

  const watch = setInterval(() => {
    if (performance.now() - (waitingSince ?? Infinity) > SILENCE_LIMIT_MS)
      socket.destroy(new Error('No answer'));
  }, 1000).unref();
  return socket.on('data', () => (waitingSince = undefined)).on('close', () => clearInterval(watch));
};

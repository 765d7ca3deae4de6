import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import { LOOPBACK } from '#local-stack/ports.js';
import { UserError } from '#runtime/user-error.js';

/** Makes sure that the API can have `port`, and turns 0 into a free one. */
export async function checkApiPort(port = 3000): Promise<number> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(port, LOOPBACK), 'listening').catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === 'EADDRINUSE' ? 'it is in use' : code;
    throw new UserError(`Cannot listen on ${LOOPBACK}:${port} (${cause}); set PORT to another port`);
  });
  const address = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return address.port;
}

import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import dnsPacket from 'dns-packet';

/** An address, or `NXDOMAIN`, `SERVFAIL` or `silence`. */
type Answer = string;

const responseCodes: Record<string, number> = { SERVFAIL: 2, NXDOMAIN: 3 };

/** A loopback name server. `names` maps each name to its IPv4 address, or to a way of failing. `*` overrides all. */
export async function startDnsServer({ ttl = 0 } = {}) {
  const names = new Map<string, Answer>();
  const asked: string[] = [];
  const socket = createSocket('udp4').on('message', (message, from) => {
    const { id, questions = [] } = dnsPacket.decode(message);
    const { name, type } = questions[0]!;
    const answer = names.get('*') ?? names.get(name) ?? 'NXDOMAIN';
    asked.push(name);
    if (answer === 'silence') return;
    const code = responseCodes[answer] ?? 0;
    const answers = code === 0 && type === 'A' ? [{ type, name, ttl, data: answer }] : [];
    const flags = dnsPacket.RECURSION_AVAILABLE | code;
    socket.send(
      dnsPacket.encode({ type: 'response', id, flags, questions, answers }),
      from.port,
      from.address,
    );
  });
  await once(socket.bind(0, '127.0.0.1').unref(), 'listening');
  return { names, asked, address: `127.0.0.1:${socket.address().port}` };
}

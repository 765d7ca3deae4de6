import type { Socket } from 'node:net';
import type { FastifyReply } from 'fastify';
import { PROBLEM_TYPE, type Problem, type ProblemCode } from './problem.js';

/** These pass by themselves. A second is also the rate limit's whole window. */
export const passingCodes: ProblemCode[] = ['IDEMPOTENCY_KEY_IN_USE', 'RATE_LIMITED', 'SERVICE_UNAVAILABLE'];

export function sendProblem(reply: FastifyReply, problem: Problem): void {
  const document = problem.toDocument();
  if (document.status === 401) reply.header('www-authenticate', 'Bearer');
  if (passingCodes.includes(document.code)) reply.header('retry-after', '1');
  // As bytes, since Fastify adds a charset to the type of any text.
  void reply
    .code(document.status)
    .type(PROBLEM_TYPE)
    .send(Buffer.from(JSON.stringify(document)));
}

/** For a request too broken to have a reply. */
export function writeProblem(socket: Socket, problem: Problem): void {
  const document = problem.toDocument();
  const body = JSON.stringify(document);
  const head = [
    `HTTP/1.1 ${document.status} ${document.title}`,
    `content-type: ${PROBLEM_TYPE}`,
    `content-length: ${Buffer.byteLength(body)}`,
    'connection: close',
  ];
  if (socket.writable) socket.write(`${head.join('\r\n')}\r\n\r\n${body}`);
  socket.destroy();
}

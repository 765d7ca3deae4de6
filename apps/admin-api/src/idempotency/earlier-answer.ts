import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { REPLAYED_HEADER } from './idempotency-key.js';

export interface Answer {
  status: number;
  /** JSON as it was sent, if there was any. */
  body: string | undefined;
}

/** Thrown, since that is how a guard answers in its route's place. */
export class EarlierAnswer extends Error {
  constructor(readonly answer: Answer) {
    super('The request was answered before');
  }
}

@Catch(EarlierAnswer)
export class EarlierAnswerFilter implements ExceptionFilter {
  catch({ answer: { status, body } }: EarlierAnswer, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    if (body) reply.type('application/json');
    void reply.code(status).header(REPLAYED_HEADER, 'true').send(body);
  }
}

import { Catch, type ArgumentsHost, type ExceptionFilter } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { REPLAYED_HEADER } from './idempotency-key.js';

export interface Answer {
  status: number;
  /** JSON. */
  body: string;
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
    void reply.code(status).type('application/json').header(REPLAYED_HEADER, 'true').send(body);
  }
}

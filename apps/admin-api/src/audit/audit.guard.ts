import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import type { AuditEntryEntity } from '#database/entities/audit-entry.entity.js';
import { reportFault } from '#runtime/log.js';
import { isReading } from '../auth/access.js';
import { EventsController } from '../events/events.controller.js';
import { AuditLog } from './audit-log.js';
import { describeChange } from './change.js';

declare module 'fastify' {
  interface FastifyRequest {
    auditEntry?: AuditEntryEntity;
  }
}

/** Writes the entry of every changing call before its route runs, so that no crash can leave a change unlogged. */
@Injectable()
export class AuditGuard implements CanActivate {
  constructor(private readonly log: AuditLog) {}

  canActivate(context: ExecutionContext): true | Promise<true> {
    if (context.getClass() === EventsController) return true;
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    return isReading(request.method) || this.begin(request, context);
  }

  private async begin(request: FastifyRequest, context: ExecutionContext): Promise<true> {
    request.auditEntry = await this.log.begin(request.caller!, describeChange(request, context));
    return true;
  }
}

/** Settles each entry before its answer leaves. */
export function settleAuditEntries(fastify: FastifyInstance, log: AuditLog): void {
  fastify.addHook<string | Buffer | undefined>('onSend', (request, reply, payload, done) => {
    if (!request.auditEntry) return done();
    void log
      .settle(request.auditEntry, reply.statusCode, payload?.toString())
      // The entry stays unconfirmed. The answer still goes, as it may show a secret for the only time.
      .catch((error: unknown) => reportFault('Cannot confirm an audit entry', error))
      .then(() => done());
  });
}

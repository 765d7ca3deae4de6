import { hash, timingSafeEqual } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { SETTINGS, type Settings } from '#runtime/settings.js';
import { Problem } from '../problems/problem.js';
import type { Caller, Scope } from './caller.js';

const ALL_SCOPES: Scope[] = ['webhooks:read', 'webhooks:manage'];

/** Digests have one length, so comparing them tells nothing of the key's. */
const digest = (key: Buffer) => hash('sha256', key, 'buffer');

@Injectable()
export class Authenticator {
  private readonly operatorDigest: Buffer;

  constructor(@Inject(SETTINGS) settings: Settings) {
    this.operatorDigest = digest(Buffer.from(settings.HOOKRAIL_OPERATOR_KEY));
  }

  /** Works the caller out once for each request. */
  identify(request: FastifyRequest): Caller {
    return (request.caller ??= this.callerOf(request));
  }

  requireOperator(request: FastifyRequest): void {
    if (!this.identify(request).isOperator) {
      throw new Problem('API_KEY_SCOPE_REQUIRED', 'This route needs the operator key');
    }
  }

  private callerOf({ headers }: FastifyRequest): Caller {
    const key = /^Bearer +(\S.*)$/i.exec(headers.authorization ?? '')?.[1];
    if (!key) throw new Problem('API_KEY_INVALID', 'Send a key in the header Authorization: Bearer KEY');
    // Node reads each byte of a header as one character.
    if (!timingSafeEqual(digest(Buffer.from(key, 'latin1')), this.operatorDigest)) {
      throw new Problem('API_KEY_INVALID', 'The key is not valid');
    }
    return { isOperator: true, scopes: ALL_SCOPES, workspaceId: headers['hookrail-workspace']?.toString() };
  }
}

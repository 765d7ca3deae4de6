import { hash, timingSafeEqual } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { scopes } from '#database/entities/api-key.entity.js';
import { SETTINGS, type Settings } from '#runtime/settings.js';
import { Problem } from '../problems/problem.js';
import { WORKSPACE_HEADER, type Caller } from './caller.js';
import { WorkspaceKeys } from './workspace-keys.js';

/** Digests have one length, so comparing them tells nothing of the key's. */
const digest = (key: Buffer) => hash('sha256', key, 'buffer');

@Injectable()
export class Authenticator {
  private readonly operatorDigest: Buffer;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly workspaceKeys: WorkspaceKeys,
  ) {
    this.operatorDigest = digest(Buffer.from(settings.HOOKRAIL_OPERATOR_KEY));
  }

  /** Works the caller out once for each request. */
  async identify(request: FastifyRequest): Promise<Caller> {
    return (request.caller ??= this.asOperator(request) ?? (await this.asWorkspace(request)));
  }

  /** Lets the operator in with no query and no promise, since every published event comes this way. */
  requireOperator(request: FastifyRequest): undefined | Promise<never> {
    request.caller ??= this.asOperator(request);
    if (request.caller?.isOperator) return undefined;
    return this.identify(request).then(() => {
      throw new Problem('API_KEY_SCOPE_REQUIRED', 'This route needs the operator key');
    });
  }

  private asOperator(request: FastifyRequest): Caller | undefined {
    // Node reads each byte of a header as one character.
    const given = digest(Buffer.from(bearerKey(request), 'latin1'));
    if (!timingSafeEqual(given, this.operatorDigest)) return undefined;
    return { id: 'operator', isOperator: true, scopes, workspaceId: namedWorkspace(request) };
  }

  private async asWorkspace(request: FastifyRequest): Promise<Caller> {
    const key = await this.workspaceKeys.admit(bearerKey(request));
    if (!key) throw new Problem('API_KEY_INVALID', 'The key is not valid, or its session has ended');
    const { id, workspaceId, expiresAt } = key;
    if ((namedWorkspace(request) || workspaceId) !== workspaceId) {
      throw Problem.inField(
        WORKSPACE_HEADER,
        "names another workspace than the key's",
        'API_KEY_SCOPE_REQUIRED',
      );
    }
    return { id, isOperator: false, scopes: key.scopes, workspaceId, expiresAt };
  }
}

function bearerKey({ headers }: FastifyRequest): string {
  const key = /^Bearer +(\S.*)$/i.exec(headers.authorization ?? '')?.[1];
  if (!key) throw new Problem('API_KEY_INVALID', 'Send a key in the header Authorization: Bearer KEY');
  return key;
}

const namedWorkspace = ({ headers }: FastifyRequest) => headers['hookrail-workspace']?.toString();

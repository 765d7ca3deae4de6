import { hash, timingSafeEqual } from 'node:crypto';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { scopes, type Scope } from '#database/entities/api-key.entity.js';
import type { OperatorScope } from '#database/entities/operator-key.entity.js';
import { SETTINGS, type Settings } from '#runtime/settings.js';
import { looksLike } from '../api-keys/key-text.js';
import { OperatorKeyCache, type OperatorKey } from '../operator-keys/operator-key-cache.js';
import { invalidKey } from '../problems/lost-reference.js';
import { Problem } from '../problems/problem.js';
import { WORKSPACE_HEADER, type Caller } from './caller.js';
import { operatorScopeFor } from './operator-scopes.js';
import { WorkspaceKeys } from './workspace-keys.js';

const ROOT: OperatorKey = { id: 'root', name: 'root', scope: 'all' };

/** What each kind of operator key may do in a workspace. */
const workspaceScopes: Record<OperatorScope, readonly Scope[]> = {
  publish: [],
  read: ['webhooks:read'],
  all: scopes,
};

/** Digests have one length, so comparing them tells nothing of the key's. */
const digest = (key: Buffer) => hash('sha256', key, 'buffer');

@Injectable()
export class Authenticator {
  private readonly rootDigest: Buffer;

  constructor(
    @Inject(SETTINGS) settings: Settings,
    private readonly operatorKeys: OperatorKeyCache,
    private readonly workspaceKeys: WorkspaceKeys,
  ) {
    this.rootDigest = digest(Buffer.from(settings.HOOKRAIL_OPERATOR_KEY));
  }

  /** Works the caller out once for each request. */
  async identify(request: FastifyRequest): Promise<Caller> {
    return (request.caller ??=
      this.asOperator(request) ?? (await this.asNewOperator(request)) ?? (await this.asWorkspace(request)));
  }

  /** Lets the operator in with no query and no promise, since every published event comes this way. */
  requireOperator(request: FastifyRequest): undefined | Promise<undefined> {
    request.caller ??= this.asOperator(request);
    if (request.caller && mayOperate(request.caller, request)) return undefined;
    return this.identify(request).then((caller) => {
      if (mayOperate(caller, request)) return undefined;
      const scope = operatorScopeFor(request.method, request.routeOptions.url);
      throw new Problem('API_KEY_SCOPE_REQUIRED', `This route needs an operator key with the scope ${scope}`);
    });
  }

  private asOperator(request: FastifyRequest): Caller | undefined {
    const text = bearerKey(request);
    const key = (looksLike('operator', text) && this.operatorKeys.find(text)) || this.findRoot(text);
    if (!key) return undefined;
    return {
      id: key.id,
      type: key === ROOT ? 'root' : 'operatorKey',
      name: key.name,
      isOperator: true,
      operatorScope: key.scope,
      scopes: workspaceScopes[key.scope],
      workspaceId: namedWorkspace(request),
    };
  }

  private findRoot(text: string): OperatorKey | undefined {
    // Node reads each byte of a header as one character.
    return timingSafeEqual(digest(Buffer.from(text, 'latin1')), this.rootDigest) ? ROOT : undefined;
  }

  /** A key counts as soon as its creation is answered, by whichever process. */
  private async asNewOperator(request: FastifyRequest): Promise<Caller | undefined> {
    if (!looksLike('operator', bearerKey(request))) return undefined;
    await this.operatorKeys.refresh();
    return this.asOperator(request);
  }

  private async asWorkspace(request: FastifyRequest): Promise<Caller> {
    const key = await this.workspaceKeys.admit(bearerKey(request));
    if (!key) throw invalidKey();
    const { id, workspaceId, expiresAt } = key;
    if ((namedWorkspace(request) || workspaceId) !== workspaceId) {
      throw Problem.inField(
        WORKSPACE_HEADER,
        "names another workspace than the key's",
        'API_KEY_SCOPE_REQUIRED',
      );
    }
    const type = expiresAt ? 'portalSession' : 'workspaceKey';
    return { id, type, isOperator: false, scopes: key.scopes, workspaceId, expiresAt };
  }
}

const mayOperate = ({ operatorScope }: Caller, request: FastifyRequest) =>
  operatorScope === 'all' || operatorScope === operatorScopeFor(request.method, request.routeOptions.url);

function bearerKey({ headers }: FastifyRequest): string {
  const key = /^Bearer +(\S.*)$/i.exec(headers.authorization ?? '')?.[1];
  if (!key) throw new Problem('API_KEY_INVALID', 'Send a key in the header Authorization: Bearer KEY');
  return key;
}

const namedWorkspace = ({ headers }: FastifyRequest) => headers['hookrail-workspace']?.toString();

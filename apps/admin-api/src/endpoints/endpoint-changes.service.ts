import { Injectable } from '@nestjs/common';
import { DataSource, type EntityManager } from 'typeorm';
import { EndpointEntity } from '#database/entities/endpoint.entity.js';
import { cancelStaleDeliveries } from '#database/statements/cancellations.js';
import type { Credentials } from '#domain/credentials.js';
import { toMilliseconds } from '#domain/duration.js';
import { optionsIn } from '#domain/endpoint-options.js';
import { Keyring } from '#domain/keyring.js';
import { newSigningSecret } from '#domain/signing.js';
import type { WorkspaceCaller } from '../auth/caller.js';
import type { Once } from '../idempotency/once.js';
import { Problem } from '../problems/problem.js';
import { connectionOf } from '../storage/connection-of.js';
import { Pointers } from '../storage/pointers.js';
import { checkAuth } from './auth/check-auth.js';
import { EndpointRules } from './endpoint-rules.js';
import type { CreatedEndpoint, EndpointChanges, EndpointResponse, Rotation } from './endpoints.schemas.js';
import { EndpointsService } from './endpoints.service.js';
import { unmasked } from './unmask.js';

type Decide = (
  endpoint: EndpointEntity,
  credentials: Credentials,
  transaction: EntityManager,
) => Promise<Partial<EndpointEntity>>;

/** What can be done to an endpoint once it exists. */
@Injectable()
export class EndpointChangesService {
  constructor(
    private readonly dataSource: DataSource,
    private readonly endpoints: EndpointsService,
    private readonly rules: EndpointRules,
    private readonly keyring: Keyring,
    private readonly pointers: Pointers,
  ) {}

  async patch(caller: WorkspaceCaller, id: string, changes: EndpointChanges): Promise<EndpointResponse> {
    const { workspaceId } = caller;
    // What is sent back unchanged is not checked again: a type may have left the catalog, or a name the DNS.
    // The checks come before the lock, since a lookup can take seconds and outcomes wait for that lock.
    const seen = await this.endpoints.get(workspaceId, id);
    const { policy = seen.policy, url = seen.url } = changes;
    if (policy !== seen.policy) await this.rules.checkPolicy(caller, policy);
    if (url !== seen.url) await this.rules.checkDestination(url);
    await this.rules.checkTokenUrl(changes.auth, seen.auth);
    const eventTypes =
      changes.eventTypes && (await this.rules.checkEventTypes(changes.eventTypes, seen.eventTypes));

    const decide: Decide = async (endpoint, stored, transaction) => {
      const given = unmasked(changes, endpoint.url, stored);
      const { url: bareUrl, ...secrets } = this.rules.checkCredentials(given.url, given.headers);
      const options = { ...endpoint.options, ...optionsIn(changes) };
      await this.rules.checkProfile(options.signatureProfile, secrets.headers, transaction);
      const auth = checkAuth(changes.auth, { url: bareUrl, ...secrets }, stored.auth);
      return {
        url: bareUrl,
        description: changes.description,
        eventTypes,
        policy: policy === seen.policy ? undefined : policy,
        options,
        status: nextStatus(endpoint, changes.status),
        credentials: this.keyring.seal({ ...stored, ...secrets, auth } satisfies Credentials, id),
      };
    };
    const changed = await this.dataSource.transaction(async (transaction) =>
      this.change(transaction, await this.endpoints.lock(transaction, workspaceId, id), decide),
    );
    await this.pointers.wake(this.dataSource.manager, workspaceId, id);
    return changed;
  }

  regenerateSecret(
    workspaceId: string,
    id: string,
    rotation: Rotation,
    once: Once,
  ): Promise<CreatedEndpoint> {
    const secret = rotation.secret ?? newSigningSecret();
    const overlapMs = rotation.overlap ? toMilliseconds(rotation.overlap) : 0;
    return this.dataSource.transaction(async (transaction) => {
      const locked = await this.endpoints.lock(transaction, workspaceId, id);
      const endpoint = await this.change(transaction, locked, async (_, stored) => {
        const [{ now }] = await transaction.query<[{ now: Date }]>('select now()');
        const previous =
          overlapMs > 0 ? { secret: stored.secret, untilMs: now.getTime() + overlapMs } : undefined;
        return { credentials: this.keyring.seal({ ...stored, secret, previous } satisfies Credentials, id) };
      });
      return once.keep({ ...endpoint, secret }, transaction);
    });
  }

  /** It sends nothing that was missed. A paused endpoint is resumed. The caller wakes its lane after the commit. */
  enable(transaction: EntityManager, locked: EndpointEntity): Promise<EndpointResponse> {
    return this.change(transaction, locked, async ({ id, status }) => {
      if (status === 'DISABLED_FAILING') {
        await transaction.query(
          'update hookrail.endpoint_health set enabled_at = now(), failing_clock_ms = null where endpoint_id = $1',
          [id],
        );
      }
      return { status: 'ACTIVE' };
    });
  }

  async delete(workspaceId: string, id: string): Promise<void> {
    await this.dataSource.transaction(async (transaction) => {
      await this.endpoints.lock(transaction, workspaceId, id);
      await transaction.update(
        EndpointEntity,
        { id },
        { deletedAt: () => 'now()', credentials: Buffer.alloc(0) },
      );
      // Housekeeping cancels whatever is beyond the first chunk.
      await cancelStaleDeliveries(await connectionOf(transaction), [id]);
    });
  }

  private async change(
    transaction: EntityManager,
    locked: EndpointEntity,
    decide: Decide,
  ): Promise<EndpointResponse> {
    const { id } = locked;
    const credentials = this.keyring.open<Credentials>(locked.credentials, id);
    await transaction.update(EndpointEntity, { id }, await decide(locked, credentials, transaction));
    return this.endpoints.toResponse(await transaction.findOneByOrFail(EndpointEntity, { id }));
  }
}

function nextStatus({ status }: EndpointEntity, wanted = status): EndpointEntity['status'] {
  if (wanted === status) return status;
  if (wanted === 'DISABLED_FAILING') throw Problem.inField('status', 'must be ACTIVE or PAUSED');
  if (status === 'DISABLED_FAILING') {
    throw new Problem('WEBHOOK_ENDPOINT_NOT_ACTIVE', 'The endpoint is disabled; call its enable route first');
  }
  return wanted;
}

import { Inject, Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository, type EntityManager } from 'typeorm';
import { SignatureProfileEntity } from '#database/entities/signature-profile.entity.js';
import { Keyring } from '#domain/keyring.js';
import type { SignatureProfile } from '#domain/signature-profile.js';
import { SETTINGS, type Settings } from '#runtime/settings.js';
import { checkSignatureHeader } from '../endpoints/custom-headers.js';
import { mapPage, newestFirst, type Page } from '../http/paging.js';
import { unknownProfile } from '../problems/lost-reference.js';
import { Problem } from '../problems/problem.js';
import { lockEndpointsOfProfile } from '../storage/endpoint-locks.js';
import { checkEndpointsLack } from './header-clash.js';
import type { ProfileQuery, ProfileResponse } from './signature-profiles.schemas.js';

const notFound = () => new Problem('SIGNATURE_PROFILE_NOT_FOUND', 'There is no such signature profile');

@Injectable()
export class SignatureProfilesService {
  constructor(
    @InjectRepository(SignatureProfileEntity) private readonly profiles: Repository<SignatureProfileEntity>,
    @Inject(SETTINGS) private readonly settings: Pick<Settings, 'HOOKRAIL_HEADER_PREFIX'>,
    private readonly keyring: Keyring,
  ) {}

  async put(name: string, definition: SignatureProfile): Promise<ProfileResponse> {
    checkSignatureHeader(definition.header, this.settings.HOOKRAIL_HEADER_PREFIX);
    return this.profiles.manager.transaction(async (transaction) => {
      await lockEndpointsOfProfile(transaction, name);
      const before = await lock(transaction, name);
      if (before?.definition.header !== definition.header)
        await checkEndpointsLack(definition.header, name, transaction, this.keyring);
      await transaction.upsert(
        SignatureProfileEntity,
        { name, definition },
        { conflictPaths: ['name'], skipUpdateIfNoValuesChanged: true },
      );
      return toResponse(await transaction.findOneByOrFail(SignatureProfileEntity, { name }));
    });
  }

  async get(name: string): Promise<ProfileResponse> {
    const profile = await this.profiles.findOneBy({ name });
    if (!profile) throw notFound();
    return toResponse(profile);
  }

  async list(query: ProfileQuery): Promise<Page<ProfileResponse>> {
    return mapPage(await newestFirst(this.profiles.createQueryBuilder('profile'), 'name', query), toResponse);
  }

  async delete(name: string): Promise<void> {
    await this.profiles.manager.transaction(async (transaction) => {
      if (!(await lock(transaction, name))) throw notFound();
      const [user] = await transaction.query<{ id: string; workspace: string }[]>(
        'select id, workspace_id as workspace from hookrail.endpoints where signature_profile = $1 limit 1',
        [name],
      );
      if (user) {
        const detail = `The endpoint ${user.id} of the workspace ${user.workspace} uses this profile`;
        throw new Problem('SIGNATURE_PROFILE_IN_USE', detail);
      }
      await transaction.delete(SignatureProfileEntity, { name });
    });
  }

  /** Checks the `signatureProfile` field of an endpoint, and returns its header. A transaction keeps that as it is. */
  async headerOf(name: string, transaction?: EntityManager): Promise<string> {
    const profile = await (transaction ?? this.profiles.manager).findOne(SignatureProfileEntity, {
      where: { name },
      lock: transaction && { mode: 'for_key_share' },
    });
    if (!profile) throw unknownProfile();
    return profile.definition.header;
  }
}

/** Waits for endpoints that are taking up the profile, and keeps others from doing so. */
const lock = (transaction: EntityManager, name: string) =>
  transaction.findOne(SignatureProfileEntity, { where: { name }, lock: { mode: 'pessimistic_write' } });

function toResponse({ name, definition, createdAt, updatedAt }: SignatureProfileEntity): ProfileResponse {
  return { name, ...definition, createdAt: createdAt.toISOString(), updatedAt: updatedAt.toISOString() };
}

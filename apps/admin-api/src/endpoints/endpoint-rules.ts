import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { EntityManager } from 'typeorm';
import { optionsIn } from '#domain/endpoint-options.js';
import { MASK } from '#domain/masking.js';
import { matchesType } from '#domain/type-patterns.js';
import { Destinations, type EgressSettings } from '#egress/destinations.js';
import { SETTINGS, type Settings } from '#runtime/settings.js';
import type { Caller } from '../auth/caller.js';
import { EventTypesService } from '../event-types/event-types.service.js';
import { PoliciesService } from '../policies/policies.service.js';
import { Problem } from '../problems/problem.js';
import { SignatureProfilesService } from '../signature-profiles/signature-profiles.service.js';
import type { GivenAuth } from './auth/auth.schemas.js';
import { checkAuth, type Target } from './auth/check-auth.js';
import { checkHeaders, checkNoClash } from './custom-headers.js';
import type { NewEndpoint } from './endpoints.schemas.js';
import { splitUserinfo } from './userinfo.js';

/** The checks of an endpoint's fields that a schema cannot make. */
@Injectable()
export class EndpointRules implements OnApplicationShutdown {
  private readonly destinations: Destinations;

  constructor(
    @Inject(SETTINGS) private readonly settings: EgressSettings & Pick<Settings, 'HOOKRAIL_HEADER_PREFIX'>,
    @Inject(EventTypesService) private readonly eventTypes: Pick<EventTypesService, 'names'>,
    @Inject(PoliciesService) private readonly policies: Pick<PoliciesService, 'checkReference'>,
    @Inject(SignatureProfilesService) private readonly profiles: Pick<SignatureProfilesService, 'headerOf'>,
  ) {
    this.destinations = new Destinations(settings);
  }

  onApplicationShutdown(): void {
    this.destinations.close();
  }

  /** What to store of a new endpoint, apart from its id and its signing secret. */
  async checkNew(caller: Pick<Caller, 'isOperator'>, fields: NewEndpoint) {
    const { description, status, policy } = fields;
    if (policy !== null) await this.checkPolicy(caller, policy);
    const { url, headers, userinfo } = this.checkCredentials(fields.url, fields.headers ?? {});
    const auth = checkAuth(fields.auth, { url, headers, userinfo });
    await this.checkProfile(fields.signatureProfile, headers);
    await this.checkDestination(url);
    await this.checkTokenUrl(auth);
    const eventTypes = await this.checkEventTypes(fields.eventTypes);
    return {
      columns: { url, description, eventTypes, status, policy, options: optionsIn(fields) },
      secrets: { headers, userinfo, auth },
    };
  }

  /** Checks that the profile exists, and that its header is none of these. In a transaction, that stays so. */
  async checkProfile(
    profile: string | null | undefined,
    headers: Record<string, string>,
    transaction?: EntityManager,
  ): Promise<void> {
    if (profile) checkNoClash(headers, await this.profiles.headerOf(profile, transaction));
  }

  /** Moves the URL's userinfo among the secrets. */
  checkCredentials(givenUrl: string, givenHeaders: Record<string, string>): Target {
    const { url, userinfo } = splitUserinfo(givenUrl);
    if (userinfo?.username === MASK || userinfo?.password === MASK) {
      throw Problem.inField('url', 'has masked credentials; give the real ones');
    }
    const prefix = this.settings.HOOKRAIL_HEADER_PREFIX;
    const headers = checkHeaders(givenHeaders, { prefix, hasUserinfo: userinfo !== undefined });
    return { url, headers, userinfo };
  }

  async checkDestination(url: string, field = 'url'): Promise<void> {
    const objection = await this.destinations.objection(new URL(url));
    if (!objection) return;
    const message = field === 'url' ? objection : `${field}: ${objection}`;
    throw Problem.inFields([{ field, message }], 'WEBHOOK_URL_FORBIDDEN');
  }

  /** The URL that the endpoint has `already` passes. */
  async checkTokenUrl(auth: GivenAuth | undefined, already?: GivenAuth): Promise<void> {
    if (auth?.type !== 'oauth2' || (already?.type === 'oauth2' && already.tokenUrl === auth.tokenUrl)) return;
    await this.checkDestination(auth.tokenUrl, 'auth.tokenUrl');
  }

  /** The patterns, each once. Those that the endpoint has `already` pass. */
  async checkEventTypes(patterns: string[], already: string[] = []): Promise<string[]> {
    const names = await this.eventTypes.names();
    const index = patterns.findIndex(
      (pattern) =>
        pattern !== '*' && !already.includes(pattern) && !names.some((name) => matchesType(pattern, name)),
    );
    if (index < 0) return [...new Set(patterns)];
    throw Problem.inField(
      `eventTypes[${index}]`,
      'matches no type in the catalog',
      'WEBHOOK_EVENT_TYPE_INVALID',
    );
  }

  async checkPolicy(caller: Pick<Caller, 'isOperator'>, policy: string | null): Promise<void> {
    if (!caller.isOperator)
      throw Problem.inField('policy', 'is set by the operator alone', 'API_KEY_SCOPE_REQUIRED');
    if (policy !== null) await this.policies.checkReference(policy);
  }
}

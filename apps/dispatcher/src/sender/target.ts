import type { KeyObject } from 'node:crypto';
import type { SendingEndpoint } from '#database/statements/sending-endpoints.js';
import { credentialHeaders, secretTexts, type Credentials } from '#domain/credentials.js';
import type { OAuth2Auth } from '#domain/endpoint-auth.js';
import { resolveOptions, type EndpointOptions } from '#domain/endpoint-options.js';
import type { Keyring } from '#domain/keyring.js';
import { Masker } from '#domain/masking.js';
import { resolvePolicy, type Policy } from '#domain/policy.js';
import { ProfileSigner } from '#domain/signature-profile.js';
import { signingKey } from '#domain/signing.js';
import { TlsIdentity } from '#egress/tls-identity.js';

export const USER_AGENT = 'Hookrail';

/** One version of an endpoint, prepared so that each request has little left to do. */
export interface Target {
  id: string;
  version: number;
  workspace: string;
  partition: number;
  url: URL;
  policy: Policy;
  options: EndpointOptions;
  heldMs: number;
  key: KeyObject;
  previous: { key: KeyObject; untilMs: number } | undefined;
  signer: ProfileSigner | undefined;
  /** The headers that every request has, as names and values in turn. */
  headers: string[];
  masker: Masker;
  oauth2: OAuth2Auth | undefined;
  identity: TlsIdentity | undefined;
}

export function toTarget(endpoint: SendingEndpoint, keyring: Keyring): Target {
  const { id, version, workspace, partition, heldMs, profile } = endpoint;
  const credentials = keyring.open<Credentials>(endpoint.credentials, id);
  const { secret, previous, auth } = credentials;
  const url = new URL(endpoint.url);
  const own = Object.entries(credentialHeaders(credentials));
  const hasUserAgent = own.some(([name]) => name.toLowerCase() === 'user-agent');
  return {
    id,
    version,
    workspace,
    partition,
    url,
    policy: resolvePolicy(endpoint.policy, endpoint.policyDefinition),
    options: resolveOptions(endpoint.options),
    heldMs,
    key: signingKey(secret),
    previous: previous && { key: signingKey(previous.secret), untilMs: previous.untilMs },
    signer: profile ? new ProfileSigner(profile, credentials) : undefined,
    headers: [
      'content-type',
      'application/json',
      ...(hasUserAgent ? [] : ['user-agent', USER_AGENT]),
      ...own.flat(),
    ],
    masker: new Masker(secretTexts(credentials, url)),
    oauth2: auth?.type === 'oauth2' ? auth : undefined,
    identity: auth?.type === 'mtls' ? new TlsIdentity(auth) : undefined,
  };
}

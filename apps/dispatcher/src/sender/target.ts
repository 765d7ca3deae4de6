import type { KeyObject } from 'node:crypto';
import type { SendingEndpoint } from '#database/statements/sending-endpoints.js';
import { credentialHeaders, secretTexts, type Credentials } from '#domain/credentials.js';
import { resolveOptions, type EndpointOptions } from '#domain/endpoint-options.js';
import type { Keyring } from '#domain/keyring.js';
import { Masker } from '#domain/masking.js';
import { resolvePolicy, type Policy } from '#domain/policy.js';
import { signingKey } from '#domain/signing.js';

const USER_AGENT = 'Hookrail';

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
  /** The headers that every request has, as names and values in turn. */
  headers: string[];
  masker: Masker;
}

export function toTarget(endpoint: SendingEndpoint, keyring: Keyring): Target {
  const { id, version, workspace, partition, heldMs } = endpoint;
  const credentials = keyring.open<Credentials>(endpoint.credentials, id);
  const { secret, previous } = credentials;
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
    headers: [
      'content-type',
      'application/json',
      ...(hasUserAgent ? [] : ['user-agent', USER_AGENT]),
      ...own.flat(),
    ],
    masker: new Masker(secretTexts(credentials, url)),
  };
}

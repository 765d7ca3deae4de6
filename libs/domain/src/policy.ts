import { z } from 'zod';
import { durationSchema, toMilliseconds } from './duration.js';

export const DEFAULT_POLICY = 'standard';

/** A policy as people write it. Omitted fields take the values of `standard`. */
export const policyDefinitionSchema = z.strictObject({
  timeout: durationSchema('10ms', '5m').default('15s'),
  waits: z.array(durationSchema('1ms', '30d')).max(100).default(['2m', '5m', '15m', '1h', '3h', '6h', '12h']),
  jitter: z.number().min(0).max(1).default(0.2),
  window: durationSchema('1ms', '365d').nullable().default(null),
  resend: z.enum(['cycle', 'once']).default('cycle'),
  maxResends: z.int().min(0).max(1_000_000).nullable().default(null),
  disableAfter: durationSchema('1ms', '365d').nullable().default(null),
  disableOnExhaustion: z.boolean().default(false),
  disableOnGone: z.boolean().default(false),
  alerts: z
    .array(z.enum(['failing', 'exhausted', 'disabled']))
    .max(3)
    .default(['exhausted', 'disabled']),
});

export type PolicyDefinition = z.output<typeof policyDefinitionSchema>;
export type AlertKind = PolicyDefinition['alerts'][number];

const builtIn: Record<string, z.input<typeof policyDefinitionSchema>> = {
  standard: {},
  rapid: {
    timeout: '10s',
    waits: ['2s', '4s', '8s', '16s', '32s', '1m', '2m', '5m', '10m', '20m', '30m', '1h'],
    jitter: 0,
    window: '24h',
    disableAfter: '5d',
    alerts: ['failing', 'disabled'],
  },
  patient: {
    timeout: '30s',
    waits: ['5m', '10m', '15m', '1h', '6h', '24h'],
    jitter: 0,
    resend: 'once',
    maxResends: 5,
    disableOnExhaustion: true,
    alerts: ['disabled'],
  },
};

export const builtInPolicies: ReadonlyMap<string, PolicyDefinition> = new Map(
  Object.entries(builtIn).map(([name, definition]) => [name, policyDefinitionSchema.parse(definition)]),
);

/** A policy as the rules use it. */
export interface Policy extends Omit<PolicyDefinition, 'timeout' | 'waits' | 'window' | 'disableAfter'> {
  timeoutMs: number;
  waitsMs: number[];
  windowMs: number | null;
  disableAfterMs: number | null;
}

const resolvedBuiltIn = new Map(
  [...builtInPolicies].map(([name, definition]) => [name, resolve(definition)]),
);

/** `stored` is the operator's definition under that name; built-in policies have none. */
export function resolvePolicy(name: string, stored?: PolicyDefinition | null): Policy {
  const policy = resolvedBuiltIn.get(name) ?? (stored && resolve(stored));
  if (!policy) throw new Error(`Policy ${name} does not exist`);
  return policy;
}

function resolve({ timeout, waits, window, disableAfter, ...rest }: PolicyDefinition): Policy {
  return {
    ...rest,
    timeoutMs: toMilliseconds(timeout),
    waitsMs: waits.map(toMilliseconds),
    windowMs: window === null ? null : toMilliseconds(window),
    disableAfterMs: disableAfter === null ? null : toMilliseconds(disableAfter),
  };
}

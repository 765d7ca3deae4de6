import ipaddr from 'ipaddr.js';
import { z } from 'zod';
import { durationSchema, toMilliseconds } from '#domain/duration.js';
import { wholeNumberSchema } from '#domain/whole-number.js';
import { checkCertificateFiles } from './database-settings.js';
import { checkKafkaSecurity, kafkaSecurityShape } from './kafka-settings.js';
import { DEFAULT_MAIL_SENDER, mailSenderSchema, smtpUrlSchema } from './mail-settings.js';
import { alertUrlSchema, frameOriginSchema, publicUrlSchema } from './portal-settings.js';
import { proxyUrlSchema } from './proxy-settings.js';
import { traceSettings } from './trace-settings.js';
import { UserError } from './user-error.js';

const commaList = <Item extends z.ZodType<unknown, string>>(item: Item) =>
  z
    .string()
    .transform((text) => text.split(/[\s,]+/).filter(Boolean))
    .pipe(z.array(item).min(1, 'must not be empty'));

const hostAndPort = z.string().regex(/^[^\s/]+:\d{1,5}$/, 'must be host:port pairs, separated by commas');

const encryptionKey = z
  .string()
  .regex(/^[\w+/-]{43}=?$/, 'must be 32 bytes in base64; make one with `openssl rand -base64 32`')
  .transform((key) => Buffer.from(key, 'base64'));

const network = z
  .union(
    [z.cidrv4(), z.cidrv6(), z.ipv4(), z.ipv6()],
    'must be CIDRs such as 10.0.0.0/8, separated by commas',
  )
  .transform((text) =>
    ipaddr.parseCIDR(text.includes('/') ? text : `${text}/${text.includes(':') ? 128 : 32}`),
  );

const dnsServer = z
  .string()
  .refine(
    (text) => ipaddr.isValid(text) || ipaddr.isValid(text.replace(/^\[?(.*?)\]?:\d+$/, '$1')),
    'must be IP addresses, each with an optional port, separated by commas',
  );

const retention = (fallback: string) =>
  durationSchema('1s', '3650d').transform(toMilliseconds).prefault(fallback);

export const settingsSchema = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must be a URL such as postgres://user:password@host:5432/database')
    .refine(
      (url) => URL.canParse(url.replace('@/', '@localhost/')),
      'is not a valid URL; percent-encode special characters in the password',
    )
    .superRefine(checkCertificateFiles)
    .describe('The PostgreSQL database. Hookrail keeps to its schema `hookrail`.'),
  KAFKA_BROKERS: commaList(hostAndPort).describe('Kafka brokers as `host:port`, separated by commas.'),
  ...kafkaSecurityShape,
  HOOKRAIL_OPERATOR_KEY: z
    .string()
    .min(32, 'must be at least 32 characters; make one with `openssl rand -hex 24`')
    .describe("The API's root key, at least 32 characters."),
  HOOKRAIL_ENCRYPTION_KEY: commaList(encryptionKey).describe(
    'Encrypts signing secrets and receiver credentials: 32 bytes in base64. Older keys follow after commas.',
  ),
  SMTP_URL: smtpUrlSchema.optional().describe('The mail server for alerts. Without it, none are sent.'),
  HOOKRAIL_MAIL_FROM: mailSenderSchema
    .prefault(DEFAULT_MAIL_SENDER)
    .describe('The sender of alerts: an address, or `Name <address>`.'),
  HOOKRAIL_ALERT_URL: alertUrlSchema
    .optional()
    .describe('The page of yours that alerts link to. It may hold `{workspaceId}` and `{endpointId}`.'),
  HOST: z.string().default('127.0.0.1').describe('The address that the process listens on.'),
  PORT: wholeNumberSchema(0, 65_535)
    .optional()
    .describe('The port that the process listens on: 3000 for the API, 3001 for a dispatcher.'),
  HOOKRAIL_PUBLIC_URL: publicUrlSchema
    .optional()
    .describe("The API's address as users reach it, for links. Default: where it listens."),
  HOOKRAIL_PORTAL_NAME: z
    .string()
    .max(60, 'must be at most 60 characters')
    .default('Hookrail')
    .describe('The name that the portal goes by.'),
  HOOKRAIL_PORTAL_LOGO: z
    .string()
    .optional()
    .describe("The path of the portal's logo: an SVG, PNG, JPEG or WebP file of up to 1 MiB."),
  HOOKRAIL_PORTAL_FRAME_ORIGINS: commaList(frameOriginSchema)
    .default([])
    .describe('Origins that may show the portal in a frame, separated by commas.'),
  HOOKRAIL_API_RATE_LIMIT: wholeNumberSchema(1, 1_000_000)
    .default(100)
    .describe("The most calls a second that one workspace's keys and portal sessions may make."),
  HOOKRAIL_TOPIC_PREFIX: z
    .string()
    .regex(/^[\w.-]{1,200}$/, 'may hold only letters, digits, ".", "_" and "-"')
    .default('hookrail')
    .describe('Prefixes topics and consumer groups.'),
  HOOKRAIL_PARTITIONS: wholeNumberSchema(1, 1000)
    .default(6)
    .describe(
      'Partitions of the events and deliveries topics: the most dispatchers that can share the work.',
    ),
  HOOKRAIL_REPLICATION_FACTOR: wholeNumberSchema(1, 9)
    .optional()
    .describe('Replicas of each new topic: 3, or as many as there are brokers.'),
  HOOKRAIL_ALLOWED_NETWORKS: commaList(network)
    .default([])
    .describe('CIDRs that may be called although private. Plain `http:` is accepted for these alone.'),
  HOOKRAIL_DNS_SERVERS: commaList(dnsServer)
    .optional()
    .describe("Name servers that resolve receivers' names, in place of the system's."),
  HOOKRAIL_EGRESS_PROXY: proxyUrlSchema
    .optional()
    .describe('An HTTP proxy for all requests to receivers, as `http://user:password@host:3128`.'),
  HOOKRAIL_HEADER_PREFIX: z
    .string()
    .toLowerCase()
    .regex(/^[a-z][a-z\d-]{0,39}$/, 'must be the start of a header name, such as x-acme-')
    .transform((prefix) => prefix.replace(/-?$/, '-'))
    .prefault('webhook-')
    .describe('Starts the names of the `event-id`, `event-type`, `attempt` and `test` headers.'),
  HOOKRAIL_MAX_SOCKETS: wholeNumberSchema(8, 100_000)
    .default(4096)
    .describe('The most requests that one dispatcher keeps open.'),
  HOOKRAIL_BODY_RETENTION: retention('7d').describe('How long request and response bodies are kept.'),
  HOOKRAIL_LOG_RETENTION: retention('30d').describe('How long events, deliveries and attempts are kept.'),
  HOOKRAIL_LOG_LEVEL: z
    .string()
    .toLowerCase()
    .pipe(z.enum(['debug', 'info', 'warn', 'error'], 'must be debug, info, warn or error'))
    .prefault('info')
    .describe('The least important process log lines that are written: `debug`, `info`, `warn` or `error`.'),
  ...traceSettings,
});

export type Settings = z.output<typeof settingsSchema>;
type SettingName = keyof Settings;

/** Reads every setting but the secrets and addresses that a command says it does without. */
export function readSettings<Unused extends SettingName = never>(
  environment: NodeJS.ProcessEnv,
  unused: readonly Unused[] = [],
): Omit<Settings, Unused> {
  const given = Object.entries(environment)
    .map(([name, value]) => [name, value?.trim()])
    .filter(([, value]) => value);
  const needed = Object.entries(settingsSchema.shape).filter(([name]) => !unused.includes(name as Unused));
  const schema = z.object(Object.fromEntries(needed)).superRefine(checkKafkaSecurity);
  const result = schema.safeParse(Object.fromEntries(given), {
    error: ({ input }) => (input === undefined ? 'is required' : undefined),
  });
  if (result.success) return result.data as Omit<Settings, Unused>;

  // Values stay out of the message, since most of them are secrets.
  const faults = new Map(
    result.error.issues.toReversed().map(({ path, message }) => [String(path[0]), message]),
  );
  throw new UserError(
    [...faults]
      .map(([name, message]) => `${name} ${message}`)
      .reverse()
      .join('; '),
  );
}

/** The Nest injection token of a process's settings. */
export const SETTINGS = Symbol('settings');

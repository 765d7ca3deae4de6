import { readFileSync } from 'node:fs';
import { createSecureContext } from 'node:tls';
import { z } from 'zod';

const PEM_START = '-----BEGIN ';
const MECHANISMS = ['plain', 'scram-sha-256', 'scram-sha-512', 'oauthbearer'] as const;

function readPem(textOrPath: string): string {
  try {
    return textOrPath.includes(PEM_START) ? textOrPath : readFileSync(textOrPath, 'utf8');
  } catch {
    return '';
  }
}

const pem = (what: 'CERTIFICATE' | 'PRIVATE KEY') =>
  z
    .string()
    .transform(readPem)
    .refine(
      (text) => text.includes(`${what}-----`),
      `must be a ${what.toLowerCase()} in PEM, or the path of a readable file that holds one`,
    )
    .optional();

const text = (description: string) => z.string().optional().describe(description);

export const kafkaSecurityShape = {
  KAFKA_TLS: z
    .stringbool('must be true or false')
    .optional()
    .describe('Whether Kafka is reached over TLS. Default: `true` once a certificate or SASL is set.'),
  KAFKA_TLS_CA: pem('CERTIFICATE').describe(
    "The authorities that sign the brokers' certificates, in place of Node's: PEM, or a file's path.",
  ),
  KAFKA_TLS_CERT: pem('CERTIFICATE').describe("A client certificate for Kafka: PEM, or a file's path."),
  KAFKA_TLS_KEY: pem('PRIVATE KEY').describe("That certificate's key: PEM, or a file's path."),
  KAFKA_TLS_KEY_PASSPHRASE: text('Opens an encrypted `KAFKA_TLS_KEY`.'),
  KAFKA_SASL_MECHANISM: z
    .string()
    .toLowerCase()
    .pipe(z.enum(MECHANISMS, 'must be PLAIN, SCRAM-SHA-256, SCRAM-SHA-512 or OAUTHBEARER'))
    .optional()
    .describe('`PLAIN`, `SCRAM-SHA-256`, `SCRAM-SHA-512` or `OAUTHBEARER`.'),
  KAFKA_SASL_USERNAME: text("The Kafka user, or OAUTHBEARER's client id."),
  KAFKA_SASL_PASSWORD: text("Its password, or OAUTHBEARER's client secret."),
  KAFKA_OAUTH_TOKEN_URL: z
    .string()
    .refine(
      (url) =>
        /^(https:\/\/|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/.test(url) && URL.canParse(url),
      'must be an https URL, or an http one on loopback',
    )
    .optional()
    .describe('Where OAUTHBEARER gets its tokens, by the client credentials grant.'),
  KAFKA_OAUTH_SCOPE: text('The `scope` of the token request.'),
  KAFKA_OAUTH_AUDIENCE: text('The `audience` of the token request.'),
  KAFKA_OAUTH_EXTENSIONS: z
    .string()
    .regex(/^[a-z]+=[^\s,=]+(,[a-z]+=[^\s,=]+)*$/i, 'must be name=value pairs, separated by commas')
    .transform((pairs) =>
      Object.fromEntries(pairs.split(',').map((pair) => pair.split('=') as [string, string])),
    )
    .optional()
    .describe('SASL extensions sent with the token, as `name=value`, separated by commas.'),
};

export type KafkaSecuritySettings = z.output<z.ZodObject<typeof kafkaSecurityShape>>;
type Name = keyof KafkaSecuritySettings;

const NEEDS: [given: Name, needed: Name][] = [
  ['KAFKA_TLS_CERT', 'KAFKA_TLS_KEY'],
  ['KAFKA_TLS_KEY', 'KAFKA_TLS_CERT'],
  ['KAFKA_SASL_MECHANISM', 'KAFKA_SASL_USERNAME'],
  ['KAFKA_SASL_MECHANISM', 'KAFKA_SASL_PASSWORD'],
  ['KAFKA_SASL_USERNAME', 'KAFKA_SASL_MECHANISM'],
  ['KAFKA_SASL_PASSWORD', 'KAFKA_SASL_MECHANISM'],
];

/** Refuses settings that are each valid, but do not go together. */
export function checkKafkaSecurity(settings: KafkaSecuritySettings, context: z.RefinementCtx): void {
  if (context.issues.length > 0) return;
  const refuse = (name: Name, message: string) => context.addIssue({ code: 'custom', path: [name], message });
  for (const [given, needed] of NEEDS) {
    if (settings[given] && !settings[needed]) refuse(needed, `is required with ${given}`);
  }
  if ((settings.KAFKA_SASL_MECHANISM === 'oauthbearer') !== Boolean(settings.KAFKA_OAUTH_TOKEN_URL)) {
    refuse('KAFKA_OAUTH_TOKEN_URL', 'must be set when KAFKA_SASL_MECHANISM is OAUTHBEARER, and only then');
  }
  const { KAFKA_TLS_CERT: cert, KAFKA_TLS_KEY: key, KAFKA_TLS_KEY_PASSPHRASE: passphrase } = settings;
  if (settings.KAFKA_TLS === false && (settings.KAFKA_TLS_CA ?? cert)) {
    refuse('KAFKA_TLS', 'must not be false while KAFKA_TLS_CA or KAFKA_TLS_CERT is set');
  }
  try {
    if (cert && key) createSecureContext({ cert, key, passphrase });
  } catch {
    refuse('KAFKA_TLS_KEY', 'must be the key of KAFKA_TLS_CERT, with KAFKA_TLS_KEY_PASSPHRASE if encrypted');
  }
}

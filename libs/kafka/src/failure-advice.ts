import { rootCause } from './error-causes.js';

/** kafkajs keeps little of a cause but its message. The first match counts. */
const ADVICE: [RegExp, string][] = [
  [
    /The token (server|request)/,
    'Check KAFKA_OAUTH_TOKEN_URL, and the client in KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD.',
  ],
  [
    /requested SASL mechanism|mechanism is not supported|SASL state/,
    "Set KAFKA_SASL_MECHANISM to one that the brokers' listener offers.",
  ],
  [/authentication failed/i, 'Correct the user or password in KAFKA_SASL_USERNAME and KAFKA_SASL_PASSWORD.'],
  [/not authorized|authorization failed/i, 'Grant the ACLs that `hookrail migrate --print` lists.'],
  [
    /alert (bad|unknown)|certificate required/,
    'Set KAFKA_TLS_CERT and KAFKA_TLS_KEY to a pair that the brokers trust.',
  ],
  [/altnames/, 'Name the brokers in KAFKA_BROKERS as their certificates do.'],
  [/certificate/, 'Set KAFKA_TLS_CA to the authority of the brokers, whose certificates must be in date.'],
  [
    /before secure TLS|wrong version number/,
    'This port may not speak TLS: use one that does, or set KAFKA_TLS=false.',
  ],
  [
    /Closed connection|ECONNRESET|EPIPE|No answer/,
    'The listener may need TLS or another login: check KAFKA_TLS, KAFKA_TLS_CERT and KAFKA_SASL_MECHANISM.',
  ],
  [/Connection/, 'Check KAFKA_BROKERS, and that the addresses which the brokers advertise can be reached.'],
];

export function explainKafkaFailure(error: unknown): { cause: string; fix?: string } {
  const { message, name } = rootCause((error as Partial<AggregateError>).errors?.[0] ?? error);
  const cause = (message || name).trim().replace(/\.$/, '');
  return { cause, fix: ADVICE.find(([pattern]) => pattern.test(cause))?.[1] };
}

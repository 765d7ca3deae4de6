import { describeError } from '#runtime/log.js';

/** PgBouncer gives one code for every refusal, so these go by the message as well. The first match counts. */
const ADVICE: [RegExp, string][] = [
  [
    /^28P01|(password|SASL) authentication failed|password must be/,
    'Correct the user or password in DATABASE_URL, with special characters percent-encoded.',
  ],
  [/^3D000|no such database/, 'Create the database, or correct its name in DATABASE_URL.'],
  [
    /client certificate|certificate authentication|alert /,
    'Give DATABASE_URL an sslcert and sslkey that the server accepts.',
  ],
  [
    /^28000|SSL required/,
    'The server may require TLS: add sslmode=verify-full to DATABASE_URL, or see to pg_hba.conf.',
  ],
  [/altnames/, "Name the host in DATABASE_URL as the server's certificate does."],
  [/certificate/, "Add sslrootcert=FILE to DATABASE_URL, with the authority of the server's certificate."],
  [/does not support SSL/, 'Turn on TLS at the server, or set sslmode=disable in DATABASE_URL.'],
  [/^42501/, 'Grant the user in DATABASE_URL its rights on the schema hookrail.'],
  [
    /^E[A-Z_]{3,} |timeout|terminated|No answer/,
    'Check the host and port in DATABASE_URL, and that PostgreSQL runs there.',
  ],
];

export function explainDatabaseFailure(error: unknown): { cause: string; fix?: string } {
  const { code = '', message } = describeError(error);
  return { cause: message, fix: ADVICE.find(([pattern]) => pattern.test(`${code} ${message}`))?.[1] };
}

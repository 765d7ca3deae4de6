import { expect, it } from 'vitest';
import { readSettings } from './settings.js';

const required = { DATABASE_URL: 'postgres://localhost/db', KAFKA_BROKERS: 'localhost:9092' };
const login = { KAFKA_SASL_USERNAME: 'user', KAFKA_SASL_PASSWORD: 'hunter2' };
const pem = (what: string) => `-----BEGIN ${what}-----\nhunter2\n-----END ${what}-----`;

it.each([
  ['KAFKA_TLS must', { KAFKA_TLS: 'hunter2' }],
  ['KAFKA_TLS must', { KAFKA_TLS: 'false', KAFKA_TLS_CA: pem('CERTIFICATE') }],
  ['KAFKA_TLS_CA must', { KAFKA_TLS_CA: 'hunter2.pem' }],
  ['KAFKA_TLS_KEY is required', { KAFKA_TLS_CERT: pem('CERTIFICATE') }],
  ['KAFKA_TLS_KEY must', { KAFKA_TLS_CERT: pem('CERTIFICATE'), KAFKA_TLS_KEY: pem('PRIVATE KEY') }],
  ['KAFKA_SASL_MECHANISM is required', login],
  ['KAFKA_SASL_MECHANISM must', { ...login, KAFKA_SASL_MECHANISM: 'hunter2' }],
  ['KAFKA_SASL_PASSWORD is required', { KAFKA_SASL_MECHANISM: 'plain', KAFKA_SASL_USERNAME: 'user' }],
  ['KAFKA_OAUTH_TOKEN_URL must', { ...login, KAFKA_SASL_MECHANISM: 'OAUTHBEARER' }],
  ['KAFKA_OAUTH_TOKEN_URL must', { KAFKA_OAUTH_TOKEN_URL: 'http://localhost.example/hunter2' }],
  ['DATABASE_URL must', { DATABASE_URL: 'postgres://user:hunter2@localhost/db?sslrootcert=absent.pem' }],
])('says that %s, without a value', (start, given) => {
  const read = () =>
    readSettings({ ...required, ...given }, ['HOOKRAIL_OPERATOR_KEY', 'HOOKRAIL_ENCRYPTION_KEY']);

  expect(read).toThrow(new RegExp(`^${start}(?!.*hunter2)`));
});

import { createSecureContext, type ConnectionOptions } from 'node:tls';
import type { KafkaConfig, SASLOptions } from 'kafkajs';
import type { KafkaSecuritySettings } from '#runtime/kafka-settings.js';
import { tokenProvider, type OAuthLogin } from './oauth-tokens.js';

/** Certificates and the key are PEM. `ca` replaces Node's authorities. */
export type KafkaTls = Pick<ConnectionOptions, 'ca' | 'cert' | 'key' | 'passphrase'>;

export type KafkaSasl =
  | { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string }
  | ({ mechanism: 'oauthbearer' } & OAuthLogin);

export interface KafkaSecurity {
  /** The brokers' certificates and names are always verified. Default: on with `sasl`, otherwise off. */
  tls?: boolean | KafkaTls;
  sasl?: KafkaSasl;
}

export function securityFromSettings(settings: KafkaSecuritySettings): KafkaSecurity {
  const { KAFKA_TLS_CA: ca, KAFKA_TLS_CERT: cert, KAFKA_TLS_KEY: key } = settings;
  return {
    tls: (ca ?? cert) ? { ca, cert, key, passphrase: settings.KAFKA_TLS_KEY_PASSPHRASE } : settings.KAFKA_TLS,
    sasl: saslFromSettings(settings),
  };
}

function saslFromSettings(settings: KafkaSecuritySettings): KafkaSasl | undefined {
  const { KAFKA_SASL_MECHANISM: mechanism, KAFKA_SASL_USERNAME: username = '' } = settings;
  const { KAFKA_SASL_PASSWORD: password = '', KAFKA_OAUTH_TOKEN_URL: tokenUrl = '' } = settings;
  if (mechanism !== 'oauthbearer') return mechanism && { mechanism, username, password };
  return {
    mechanism,
    tokenUrl,
    clientId: username,
    clientSecret: password,
    scope: settings.KAFKA_OAUTH_SCOPE,
    audience: settings.KAFKA_OAUTH_AUDIENCE,
    extensions: settings.KAFKA_OAUTH_EXTENSIONS,
  };
}

export function clientSecurity({
  sasl,
  tls = Boolean(sasl),
}: KafkaSecurity): Pick<KafkaConfig, 'ssl' | 'sasl'> {
  return {
    ssl: tls && { secureContext: createSecureContext(tls === true ? {} : tls) },
    sasl: sasl && clientSasl(sasl),
  };
}

function clientSasl(sasl: KafkaSasl): SASLOptions {
  if (sasl.mechanism !== 'oauthbearer') return sasl;
  return { mechanism: 'oauthbearer', oauthBearerProvider: tokenProvider(sasl) };
}

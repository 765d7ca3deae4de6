import { createSecureContext, type SecureContextOptions } from 'node:tls';
import type { KafkaConfig, OauthbearerProviderResponse, SASLOptions } from 'kafkajs';
import type { KafkaSecuritySettings } from '#runtime/kafka-settings.js';
import type { KafkaSasl, KafkaSecurity } from './security-options.js';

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
    ssl: tls && { secureContext: createSecureContext(tls === true ? {} : (tls as SecureContextOptions)) },
    sasl: sasl && clientSasl(sasl),
  };
}

function clientSasl(sasl: KafkaSasl): SASLOptions {
  if (sasl.mechanism !== 'oauthbearer') return sasl;
  let provider: Promise<() => Promise<OauthbearerProviderResponse>> | undefined;
  return {
    mechanism: 'oauthbearer',
    async oauthBearerProvider() {
      // Loaded here, so that those who use no tokens do without an HTTP client.
      provider ??= import('./oauth-tokens.js').then(({ tokenProvider }) => tokenProvider(sasl));
      return (await provider)();
    },
  };
}

/** Part of the producer module's public types, so it imports nothing. */

type Pem = string | Uint8Array;

export interface KafkaTls {
  /** Replaces Node's authorities. */
  ca?: Pem | Pem[];
  cert?: Pem;
  key?: Pem;
  passphrase?: string;
}

/** The client credentials grant, with the client's id and secret sent as Basic. */
export interface OAuthLogin {
  tokenUrl: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
  audience?: string;
  /** SASL extensions, such as Confluent Cloud's `logicalCluster`. */
  extensions?: Record<string, string>;
}

export type KafkaSasl =
  | { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string }
  | ({ mechanism: 'oauthbearer' } & OAuthLogin);

export interface KafkaSecurity {
  /** The brokers' certificates and names are always verified. Default: on with `sasl`, otherwise off. */
  tls?: boolean | KafkaTls;
  sasl?: KafkaSasl;
}

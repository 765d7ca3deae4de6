import type { Admin, AdminConfig, Kafka } from 'kafkajs';
import type { KafkaSecuritySettings } from '#runtime/kafka-settings.js';
import { kafkajs } from './kafkajs.js';
import { clientSecurity, securityFromSettings } from './security.js';
import type { KafkaSecurity } from './security-options.js';
import { SILENCE_LIMIT_MS, socketFactory } from './sockets.js';
import { Topics } from './topics.js';

export interface ClusterOptions extends KafkaSecurity {
  brokers: string[];
  topicPrefix?: string;
  clientId?: string;
}

/** How to reach Kafka, and what Hookrail's topics are called there. It holds no connection. */
export class Cluster {
  readonly client: Kafka;
  readonly topics: Topics;

  constructor({ brokers, topicPrefix = 'hookrail', clientId = 'hookrail', ...security }: ClusterOptions) {
    this.topics = new Topics(topicPrefix);
    this.client = new kafkajs.Kafka({
      brokers,
      clientId,
      ...clientSecurity(security),
      socketFactory,
      connectionTimeout: 5000,
      requestTimeout: SILENCE_LIMIT_MS + 2000,
      retry: { retries: 5, initialRetryTime: 100, maxRetryTime: 2000, factor: 0.2, multiplier: 2 },
      // Every failure also reaches a caller as an error, and is reported there once.
      logLevel: kafkajs.logLevel.NOTHING,
    });
  }

  static fromSettings(
    settings: KafkaSecuritySettings & { KAFKA_BROKERS: string[]; HOOKRAIL_TOPIC_PREFIX: string },
  ): Cluster {
    return new Cluster({
      brokers: settings.KAFKA_BROKERS,
      topicPrefix: settings.HOOKRAIL_TOPIC_PREFIX,
      ...securityFromSettings(settings),
    });
  }

  async withAdmin<Result>(use: (admin: Admin) => Promise<Result>, config?: AdminConfig): Promise<Result> {
    const admin = this.client.admin(config);
    try {
      await admin.connect();
      return await use(admin);
    } finally {
      await admin.disconnect();
    }
  }
}

import { ConfigurableModuleBuilder } from '@nestjs/common';
import type { KafkaSecurity } from '#kafka/security-options.js';

export interface HookrailOptions extends KafkaSecurity {
  /** `host:port` pairs, as a list or separated by commas. */
  brokers: string | string[];
  /** As Hookrail's `HOOKRAIL_TOPIC_PREFIX`. Default `hookrail`. */
  topicPrefix?: string;
  /** Names the service in Kafka's logs and quotas. Default `hookrail`. */
  clientId?: string;
}

export const { ConfigurableModuleClass, MODULE_OPTIONS_TOKEN: HOOKRAIL_OPTIONS } =
  new ConfigurableModuleBuilder<HookrailOptions>()
    .setClassMethodName('forRoot')
    .setExtras({ isGlobal: true }, (definition, { isGlobal }) => ({ ...definition, global: isGlobal }))
    .build();

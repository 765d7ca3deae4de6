// An instance of a service that does nothing but relay its outbox.
import { NestFactory } from '@nestjs/core';
import { HookrailOutboxModule } from 'hookrail/producer';
import { DataSource } from 'typeorm';

const { DATABASE_URL: url, KAFKA_BROKERS: brokers, HOOKRAIL_TOPIC_PREFIX: topicPrefix } = process.env;
const dataSource = await new DataSource({ type: 'postgres', url }).initialize();
await NestFactory.createApplicationContext(
  HookrailOutboxModule.forRoot({ dataSource, brokers, topicPrefix }),
);
console.log('Relaying');

import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import kafkajs from 'kafkajs';
import { writeWhole } from './files.js';
import { findJava, type Java, javaEnvironment } from './java.js';
import { kafkaClasspath } from './kafka-jars.js';
import { type KafkaSettings, kafkaSettings, toProperties } from './kafka-settings.js';
import { LOOPBACK } from './ports.js';
import { runStep } from './run-step.js';
import { Service, type ServiceControls, withControls } from './service.js';
import type { StartOptions } from './start-options.js';
import { type Command, supervise } from './supervised-process.js';

export interface KafkaOptions extends StartOptions {
  /** Broker settings that replace or add to ours. */
  settings?: KafkaSettings;
  /** Shared by the nodes of one cluster. */
  clusterId?: string;
  /** More arguments for formatting new storage, such as `--add-scram`. */
  formatArgs?: string[];
}

export interface LocalKafka extends ServiceControls {
  /** As `KAFKA_BROKERS` takes it. */
  readonly brokers: string;
  /** For `java -cp`: the broker's jars, which include the Java clients. */
  readonly classpath: string;
}

interface Installation {
  java: Java;
  classpath: string;
  dir: string;
  clusterId: string;
}

const JVM_OPTIONS = [
  '-Xms256m',
  '-Xmx768m',
  // On a few shared cores, the optimising compiler and a parallel collector cost more than they give.
  '-XX:TieredStopAtLevel=1',
  '-XX:+UseSerialGC',
  '-XX:-UsePerfData',
  '-XX:+ExitOnOutOfMemoryError',
  '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
  '-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info',
  '-Dorg.slf4j.simpleLogger.showDateTime=true',
  "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss.SSSXXX",
];

export const newClusterId = (): string => randomBytes(16).toString('base64url');

/** Starts one Apache Kafka node from `dir`/kafka, and resolves once it answers. */
export async function startKafka(options: KafkaOptions): Promise<LocalKafka> {
  const java = await findJava(options);
  const classpath = await kafkaClasspath(java, options);
  const dir = resolve(options.dir, 'kafka');
  const installation = { java, classpath, dir, clusterId: options.clusterId ?? newClusterId() };

  const service = new Service(
    {
      title: 'Kafka',
      dir,
      portNames: ['broker', 'controller'],
      async launch(ports, signal) {
        const node = { id: 1, ports };
        const settings = { ...kafkaSettings(node, [node]), ...options.settings };
        if (!existsSync(join(dir, 'data')))
          await formatStorage(installation, settings, options.formatArgs ?? [], signal);
        await writeWhole(join(dir, 'server.properties'), toProperties(settings));
        return supervise(javaCommand(installation, 'kafka.log', ['kafka.Kafka', 'server.properties']));
      },
      readyLine: 'Kafka Server started',
      probe: (ports) => askForBrokers(`${LOOPBACK}:${ports.broker}`),
      passingFailure: /Address already in use/,
    },
    options.onCrash,
  );
  await service.start(options.signal);
  return withControls(service, { brokers: `${LOOPBACK}:${service.ports.broker}`, classpath });
}

function javaCommand({ java, classpath, dir }: Installation, logName: string, args: string[]): Command {
  return {
    program: java.program,
    args: [...JVM_OPTIONS, '-cp', classpath, ...args],
    env: javaEnvironment(java),
    dir,
    logName,
  };
}

/** Formats a draft and renames it, so that `data` is either whole or absent. */
async function formatStorage(
  installation: Installation,
  settings: KafkaSettings,
  moreArgs: string[],
  signal?: AbortSignal,
) {
  const { dir, clusterId } = installation;
  await rm(join(dir, 'data.new'), { recursive: true, force: true });
  await writeWhole(join(dir, 'server.properties'), toProperties({ ...settings, 'log.dirs': 'data.new' }));
  const args = [
    'kafka.tools.StorageTool',
    'format',
    `--cluster-id=${clusterId}`,
    '--config=server.properties',
    ...moreArgs,
  ];
  await runStep(javaCommand(installation, 'format.log', args), `Could not set up Kafka in ${dir}.`, signal);
  await rename(join(dir, 'data.new'), join(dir, 'data'));
}

async function askForBrokers(broker: string): Promise<void> {
  const admin = new kafkajs.Kafka({
    clientId: 'hookrail-local-stack',
    brokers: [broker],
    logLevel: kafkajs.logLevel.NOTHING,
    retry: { retries: 0 },
  }).admin();
  try {
    await admin.connect();
    const { brokers } = await admin.describeCluster();
    if (brokers.length === 0) throw new Error('The broker is still fenced');
  } finally {
    await admin.disconnect();
  }
}

import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { cached, cacheRoot } from './cache.js';
import { type Java, javaEnvironment } from './java.js';
import { findOnPath, installFromConda, type Prerequisite } from './programs.js';
import { runStep } from './run-step.js';
import type { SetUpOptions } from './start-options.js';

export const MAVEN: Prerequisite = { title: 'Maven', conda: 'maven', apt: 'maven', brew: 'maven' };

const MAVEN_ARGS = [
  '--batch-mode',
  '--no-transfer-progress',
  '--strict-checksums',
  // Otherwise Maven remembers a failed download for a day.
  '--update-snapshots',
  'dependency:copy-dependencies',
];

/** The Java class path of the broker and its clients. Maven is needed only the first time. */
export async function kafkaClasspath(java: Java, options: SetUpOptions = {}): Promise<string> {
  const pom = await readFile(createRequire(import.meta.url).resolve('#local-stack/pom.xml'));
  const dir = join(cacheRoot(), `kafka-${createHash('sha256').update(pom).digest('hex').slice(0, 12)}`);

  async function download() {
    const maven = findOnPath('mvn') ?? join(await installFromConda(MAVEN, options), 'bin', 'mvn');
    options.onProgress?.(`Downloading Apache Kafka with Maven into ${dir} (first run only)`);
    await writeFile(join(dir, 'pom.xml'), pom);
    await runStep(
      { program: maven, args: MAVEN_ARGS, dir, logName: 'maven.log', env: javaEnvironment(java) },
      'Could not download Apache Kafka. Check the network, and any mirror or proxy in ~/.m2/settings.xml, ' +
        'then try again. To use a Kafka of your own instead, set KAFKA_BROKERS.',
      options.signal,
    );
  }
  return join(await cached({ dir, content: 'lib', download }, options.signal), '*');
}

import { join } from 'node:path';
import { execa } from 'execa';
import { findOnPath, installFromConda, type Prerequisite } from './programs.js';
import type { SetUpOptions } from './start-options.js';

export interface Java {
  program: string;
  home: string;
}

const OLDEST_VERSION = 17;

export const JAVA: Prerequisite = {
  title: `Java ${OLDEST_VERSION} or later`,
  conda: 'openjdk=21',
  apt: 'default-jre-headless',
  brew: 'openjdk',
};

// Homebrew keeps its Java off the PATH.
const HOMEBREW_HOMES = ['/opt/homebrew/opt/openjdk', '/usr/local/opt/openjdk'];

export async function findJava(options: SetUpOptions = {}): Promise<Java> {
  const programIn = (home: string) => join(home, 'bin', 'java');
  const { JAVA_HOME } = process.env;
  const candidates = [
    JAVA_HOME && programIn(JAVA_HOME),
    findOnPath('java'),
    ...HOMEBREW_HOMES.map(programIn),
  ];
  for (const program of candidates) {
    const java = program && (await inspect(program));
    if (java) return java;
  }
  const home = join(await installFromConda(JAVA, options), 'lib', 'jvm');
  return { program: programIn(home), home };
}

async function inspect(program: string): Promise<Java | undefined> {
  const { failed, stderr } = await execa(program, ['-XshowSettings:properties', '-version'], {
    reject: false,
  });
  if (failed) return undefined;
  const version = Number(/java\.specification\.version = (\d+)/.exec(stderr)?.[1]);
  const home = /java\.home = (.+)/.exec(stderr)?.[1];
  return home && version >= OLDEST_VERSION ? { program: join(home, 'bin', 'java'), home } : undefined;
}

/** Under the POSIX locale, Java cannot open a path with letters outside ASCII. */
export function javaEnvironment(java: Java): NodeJS.ProcessEnv {
  const locale = process.platform === 'linux' ? { LC_ALL: 'C.UTF-8' } : {};
  return { ...process.env, ...locale, JAVA_HOME: java.home };
}

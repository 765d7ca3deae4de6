import { delimiter, join } from 'node:path';
import { execa } from 'execa';
import { findJava, JAVA } from '#local-stack/java.js';
import { MAVEN } from '#local-stack/kafka-jars.js';
import { findPostgres, postgresPackage } from '#local-stack/postgres-programs.js';
import { findOnPath, installAdvice, installFromConda, type Prerequisite } from '#local-stack/programs.js';
import { UserError } from '#runtime/user-error.js';
import { ensurePromtool, PROMTOOL } from './promtool.js';
import { findPython, PYTHON } from './python-programs.js';

const options = { onProgress: console.log };
const named = (name: string): Prerequisite => ({ title: name, apt: name, conda: name, brew: name });

const KCAT = { ...named('kcat'), conda: 'kafkacat' };
const PROGRAMS = {
  chromium: named('chromium'),
  curl: named('curl'),
  jq: named('jq'),
  kcat: KCAT,
  mvn: MAVEN,
  pgbouncer: named('pgbouncer'),
  // Debian's `tinyproxy` package would also start a service.
  tinyproxy: { ...named('tinyproxy'), apt: 'tinyproxy-bin' },
};

export const ensureKcat = () => ensureProgram('kcat', KCAT);

/** Installs what the tests need where it can. For all the rest, it gives one line to type. */
export async function ensureOutsidePrograms() {
  // Debian puts PgBouncer here, which is on root's PATH alone.
  process.env.PATH += ':/usr/sbin';
  const missing: Prerequisite[] = [];
  const need = (prerequisite: Prerequisite, finding: Promise<unknown>) =>
    finding.catch(() => missing.push(prerequisite));

  await need(JAVA, findJava(options));
  await need(postgresPackage(), findPostgres(undefined, options));
  await need(PYTHON, findPython());
  await need(PROMTOOL, ensurePromtool());
  for (const [name, program] of Object.entries(PROGRAMS)) await need(program, ensureProgram(name, program));
  if (missing.length === 0) return;
  const titles = new Intl.ListFormat('en-GB').format(missing.map(({ title }) => title));
  throw new UserError(`The tests need ${titles}. ${installAdvice(...missing)}`);
}

/** Puts `program` on the PATH of the test run. */
async function ensureProgram(program: string, prerequisite: Prerequisite) {
  if (findOnPath(program) || (await installWithApt(prerequisite))) return;
  const prefix = await installFromConda(prerequisite, options);
  process.env.PATH = [process.env.PATH, join(prefix, 'bin')].join(delimiter);
}

async function installWithApt({ title, apt }: Prerequisite) {
  if (process.getuid?.() !== 0 || !findOnPath('apt-get')) return false;
  console.log(`${title} was not found. Installing it with apt-get`);
  const run = execa({ env: { DEBIAN_FRONTEND: 'noninteractive' }, stdin: 'ignore', reject: false });
  await run`apt-get update`;
  const { failed } =
    await run`apt-get install --yes --no-install-recommends -o DPkg::Lock::Timeout=120 ${apt}`;
  return !failed;
}

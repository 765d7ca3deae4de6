#!/usr/bin/env node
// Each command loads its code only when it runs, so that `--help` answers at once.
import { createRequire } from 'node:module';
import { Command } from 'commander';
import { UserError } from '#runtime/user-error.js';
import { roles } from '../../dispatcher/src/roles.js';
import type { DevOptions } from './dev/dev.js';
import type { ListenOptions } from './listen/listen.js';

const { version } = createRequire(import.meta.url)('hookrail/package.json') as { version: string };

const program = new Command('hookrail')
  .description('Webhook delivery on Kafka and PostgreSQL')
  .version(version);

program
  .command('dev')
  .description(
    'run everything on this machine: Kafka, PostgreSQL, a mail catcher, the API, a dispatcher and a demo',
  )
  .option('--no-demo', 'leave out the demo')
  .option('--services-only', 'run only Kafka, PostgreSQL and the mail catcher')
  .option('--dir <folder>', 'where data, keys, logs and the env file are kept', '.hookrail')
  .action(async (options: DevOptions) => (await import('./dev/dev.js')).dev(options));

program
  .command('migrate')
  .description('create or upgrade the tables and topics')
  .option('--no-topics', 'leave the topics alone, for a Kafka that others manage')
  .option('--print', 'only list the topics, settings, groups and ACLs that Hookrail needs')
  .action(async (options: { topics: boolean; print?: boolean }) =>
    options.print
      ? (await import('./print-plan.js')).printPlan()
      : (await import('./migrate.js')).migrateCommand(options),
  );

program
  .command('doctor')
  .description('check the settings, database, brokers, topics and SMTP, and say what to fix')
  .action(async () => (await import('./doctor/doctor.js')).doctor());

program
  .command('api')
  .description('run the admin API')
  .action(async () => (await import('./api.js')).api());

program
  .command('dispatcher')
  .description('route events and deliver webhooks')
  .option('--roles <roles...>', `run only some of: ${roles.join(', ')}`, [...roles])
  .action(async (options: { roles: string[] }) =>
    (await import('./dispatcher.js')).dispatcher(options.roles),
  );

program
  .command('publish')
  .description('check a file of events, then publish it')
  .argument('[file]', 'JSON or JSON Lines; standard input when absent or -')
  .action(async (file?: string) => (await import('./publish/publish.js')).publish(file));

program
  .command('rekey')
  .description('encrypt stored secrets anew under the first key of HOOKRAIL_ENCRYPTION_KEY')
  .action(async () => (await import('./rekey/rekey.js')).rekey());

program
  .command('import')
  .description('create workspaces and endpoints, with their existing secrets')
  .argument('[file]', 'JSON Lines or CSV; standard input when absent or -')
  .option('--dry-run', 'report what would be created, and change nothing', false)
  .action(async (file: string | undefined, { dryRun }: { dryRun: boolean }) =>
    (await import('./import/import.js')).importCommand(file, dryRun),
  );

program
  .command('listen')
  .description('receive webhooks on this machine, verify them and print them')
  .option('--port <port>', 'the port to listen on (default: PORT, or 4000)')
  .option('--secret <secret>', "the endpoint's signing secret")
  .action(async (options: ListenOptions) => (await import('./listen/listen.js')).listen(options));

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof UserError ? error.message : error);
  process.exit(1);
}

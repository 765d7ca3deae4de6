#!/usr/bin/env node
// Each command loads its code only when it runs, so that `--help` answers at once.
import { Command } from 'commander';
import { UserError } from '#runtime/user-error.js';
import { roles } from '../../dispatcher/src/roles.js';

const program = new Command('hookrail').description('Webhook delivery on Kafka and PostgreSQL');

program
  .command('migrate')
  .description('create or upgrade the tables and topics')
  .action(async () => (await import('./migrate.js')).migrateCommand());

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

try {
  await program.parseAsync();
} catch (error) {
  console.error(error instanceof UserError ? error.message : error);
  process.exit(1);
}

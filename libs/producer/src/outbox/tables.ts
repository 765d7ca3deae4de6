import type { DataSource } from './service-database.js';

/** The outbox's tables, in the data source's schema if it names one. */
export function tablesOf({ options, driver }: DataSource): { outbox: string; lease: string } {
  if (options.type !== 'postgres') throw new Error(`The outbox needs PostgreSQL, not ${options.type}`);
  const schema = options.schema ? `${driver.escape(options.schema)}.` : '';
  return { outbox: `${schema}hookrail_outbox`, lease: `${schema}hookrail_outbox_lease` };
}

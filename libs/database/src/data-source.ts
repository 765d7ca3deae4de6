import { DataSource, type DataSourceOptions } from 'typeorm';
import { connectionOptions } from './database.js';
import { entities } from './entities/index.js';
import { CreateSchema1798848000000 } from './schema/create-schema.migration.js';

export function dataSourceOptions(url: string): DataSourceOptions {
  return {
    type: 'postgres',
    url,
    schema: 'hookrail',
    entities,
    migrations: [CreateSchema1798848000000],
    installExtensions: false,
    extra: connectionOptions(url),
    poolErrorHandler: () => {},
  };
}

/** For migrations, which may take longer than any statement of a running process should. */
export function migrationDataSource(url: string): DataSource {
  const extra = { ...connectionOptions(url), query_timeout: 0, statement_timeout: 0 };
  return new DataSource({ ...dataSourceOptions(url), extra });
}

import { DataSource, type DataSourceOptions } from 'typeorm';
import { connectionOptions } from './database.js';
import { entities } from './entities/index.js';
import { CreateSchema1798848000000 } from './schema/create-schema.migration.js';

/** A released migration is never edited. A new one raises `SCHEMA_VERSION`. */
export const migrations = [CreateSchema1798848000000];

export function dataSourceOptions(url: string): DataSourceOptions {
  return {
    type: 'postgres',
    url,
    schema: 'hookrail',
    entities,
    migrations,
    // Under TypeORM's usual name, another application of the user `hookrail` would add its own to it.
    migrationsTableName: 'schema_versions',
    installExtensions: false,
    extra: connectionOptions(url),
    poolErrorHandler: () => {},
  };
}

/** For migrations, which may take longer than any statement of a running process should. */
export function migrationDataSource(url: string): DataSource {
  const extra = { ...connectionOptions(url, ['statement_timeout=0']), query_timeout: 0 };
  return new DataSource({ ...dataSourceOptions(url), extra });
}

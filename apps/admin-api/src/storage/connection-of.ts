import type { EntityManager } from 'typeorm';
import type { Queryable } from '#database/database.js';

/** The connection of a TypeORM transaction, for the statements that the API shares with dispatchers. */
export const connectionOf = (transaction: EntityManager): Promise<Queryable> =>
  transaction.queryRunner!.connect() as Promise<Queryable>;

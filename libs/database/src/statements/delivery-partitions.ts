import type { Queryable } from '../database.js';
import type { Parameters } from '../statement.js';

export interface PartitionClaim {
  partition: number;
  epoch: number;
}

/** SQL for an array of the claimed partitions that no later owner has taken. */
export function stillOwned<Input>(
  given: Parameters<Input>,
  claims: (input: Input) => PartitionClaim[],
): string {
  return `array(
    select partition from ${given.table('claim', claims, { partition: 'int', epoch: 'bigint' })}
    where epoch = (select epoch from hookrail.delivery_partitions where partition = claim.partition)
  )`;
}

/** Takes partitions over, after which their earlier owners can lease nothing. */
export async function claimPartitions(database: Queryable, partitions: number[]): Promise<PartitionClaim[]> {
  const { rows } = await database.query<PartitionClaim>(
    `insert into hookrail.delivery_partitions as known
     select partition, hookrail.version_after(0) from unnest($1::int[]) partition order by partition
     on conflict (partition) do update set epoch = hookrail.version_after(known.epoch)
     returning partition, epoch`,
    [partitions],
  );
  return rows;
}

/** Follows the deliveries topic. If it was made anew with fewer partitions, their endpoints are dealt out again. */
export async function setPartitionCount(database: Queryable, count: number): Promise<void> {
  await database.query(
    `with added as (
       insert into hookrail.delivery_partitions select generate_series(0, $1 - 1) on conflict do nothing
     ), removed as (
       delete from hookrail.delivery_partitions where partition >= $1
     )
     update hookrail.endpoints set partition = partition % $1 where partition >= $1`,
    [count],
  );
}

export async function countKnownPartitions(database: Queryable): Promise<number> {
  const { rows } = await database.query<{ count: number }>(
    'select count(*) from hookrail.delivery_partitions',
  );
  return rows[0]!.count;
}

import type { Database, Queryable } from '../database.js';
import { statement } from '../statement.js';
import { OPEN_STATUS } from './delivery-log.js';

export const MOST_COUNTED_EXACTLY = 50_000;
const SAMPLED_PAGES = 4000;

interface Counts {
  pending: number;
  sending: number;
  retrying: number;
  oldestCreatedAt: Date | null;
}

export interface SystemBacklog extends Counts {
  isEstimate: boolean;
}

const COLUMNS = `${OPEN_STATUS} as status, created_at`;
const COUNTS = `
  count(*) filter (where status = 'PENDING') as pending, count(*) filter (where status = 'SENDING') as sending,
  count(*) filter (where status = 'RETRYING') as retrying, min(created_at) as "oldestCreatedAt"`;

/** By an index, since the table keeps the empty pages of every past backlog. */
const countFirst = statement<null, Counts>(
  'count-system-backlog',
  () => `
    select ${COUNTS} from (
      select ${COLUMNS} from hookrail.open_deliveries where not is_test
      order by endpoint_id, due_at limit ${MOST_COUNTED_EXACTLY + 1}
    ) counted`,
);

/** All open deliveries but for tests, at a cost that does not grow with their number. */
export async function readSystemBacklog({ hot, general }: Database): Promise<SystemBacklog> {
  const counts = (await countFirst(hot, null))[0]!;
  if (counts.pending + counts.sending + counts.retrying > MOST_COUNTED_EXACTLY) return sample(general);
  return { ...counts, isEstimate: false };
}

async function sample(database: Queryable): Promise<SystemBacklog> {
  const size = await database.query<{ pages: number }>(
    `select pg_relation_size('hookrail.open_deliveries') / current_setting('block_size')::int as pages`,
  );
  const share = Math.min(1, SAMPLED_PAGES / size.rows[0]!.pages);
  // The same pages each time, so that an unchanged backlog gives an unchanged figure.
  const { rows } = await database.query<Counts>(
    `select ${COUNTS} from (
       select ${COLUMNS} from hookrail.open_deliveries tablesample system ($1) repeatable (0) where not is_test
     ) sampled`,
    [share * 100],
  );
  const { pending, sending, retrying, oldestCreatedAt } = rows[0]!;
  return {
    pending: Math.round(pending / share),
    sending: Math.round(sending / share),
    retrying: Math.round(retrying / share),
    oldestCreatedAt,
    isEstimate: share < 1,
  };
}

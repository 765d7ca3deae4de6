import { statement } from '../statement.js';
import { OPEN_STATUS } from './delivery-log.js';

export const MOST_COUNTED = 10_000;

export interface Backlog {
  pending: number;
  sending: number;
  retrying: number;
  isCapped: boolean;
  oldestCreatedAt: Date | null;
}

/** Each has a cap of its own, so that a flood of new deliveries does not hide the waiting retries. */
const RANGES = ['due_at <= now()', 'due_at > now()', 'due_at is null'];

/** An endpoint's open deliveries but for tests, at a cost that does not grow with their number. Always one row. */
export const readBacklog = statement<string, Backlog>('read-backlog', (given) => {
  const open = `hookrail.open_deliveries where endpoint_id = ${given.value('text', (id) => id)} and not is_test`;
  const ranges = RANGES.map(
    (range) => `(
      select ${OPEN_STATUS} as status, row_number() over (order by due_at rows unbounded preceding) as place
      from ${open} and ${range} order by due_at limit ${MOST_COUNTED + 1})`,
  );
  const count = (status: string) =>
    `count(*) filter (where status = '${status}' and place <= ${MOST_COUNTED})`;
  return `
    select ${count('PENDING')} as pending, ${count('SENDING')} as sending, ${count('RETRYING')} as retrying,
      coalesce(max(place) > ${MOST_COUNTED}, false) as "isCapped",
      -- Nothing is due before it arrives, so the first of one of these two indexes is the oldest.
      least(
        (select due_at from ${open} order by due_at limit 1),
        (select created_at from ${open} and due_at is distinct from created_at order by created_at limit 1)
      ) as "oldestCreatedAt"
    from (${ranges.join(' union all ')}) counted`;
});

import { collected, type Sample } from '#runtime/metrics/collected.js';
import { probe } from '#runtime/metrics/probe.js';
import type { Database } from './database.js';
import { measureAlertQueue } from './statements/alert-queue.js';
import { readPausedSince } from './statements/sending-switch.js';
import { readSystemBacklog } from './statements/system-backlog.js';

async function readQueues(database: Database) {
  const backlog = await readSystemBacklog(database);
  const mail = await measureAlertQueue(database.general);
  return { backlog, mail, pausedSince: await readPausedSince(database.general) };
}

type Queues = Awaited<ReturnType<typeof readQueues>>;

const ageOf = (time: Date | null): Sample[] => [
  { value: time ? Math.max(0, Date.now() - time.getTime()) / 1000 : 0 },
];

/** Figures of the whole installation, read from the database at each scrape. */
export function exposeQueueMetrics(database: Database): void {
  const read = probe('the backlog', () => readQueues(database));
  const gauge = (name: string, help: string, samples: (queues: Queues) => Sample[]) =>
    collected(`hookrail_${name}`, 'gauge', help, () =>
      read().then((queues) => (queues ? samples(queues) : [])),
    );

  collected(
    'hookrail_database_up',
    'gauge',
    'Whether the backlog could be read from the database',
    async () => [{ value: (await read()) ? 1 : 0 }],
  );
  gauge('backlog_deliveries', 'Unfinished deliveries, by status', ({ backlog }) =>
    (['pending', 'sending', 'retrying'] as const).map((status) => ({
      labels: { status },
      value: backlog[status],
    })),
  );
  gauge('backlog_oldest_age_seconds', 'Age of the oldest unfinished delivery', ({ backlog }) =>
    ageOf(backlog.oldestCreatedAt),
  );
  gauge('sending_paused', 'Whether an operator has paused all sending', ({ pausedSince }) => [
    { value: pausedSince ? 1 : 0 },
  ]);
  gauge('mail_queue_alerts', 'Alerts that are due and not yet mailed', ({ mail }) => [{ value: mail.due }]);
  gauge('mail_queue_oldest_age_seconds', 'How long the oldest unsent alert has been due', ({ mail }) =>
    ageOf(mail.oldestDueAt),
  );
}

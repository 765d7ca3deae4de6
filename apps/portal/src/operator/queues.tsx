import { Text } from '@mantine/core';
import { IconPlugConnectedX } from '@tabler/icons-react';
import type { Overview } from '../api/generated/types.gen';
import { Panel, type Fact } from '../components/page';
import { EmptyState } from '../components/states';
import { RelativeTime } from '../components/time';
import { useFormat } from '../i18n/format';
import { useOverviewText } from './text/overview';

/** What is under way, in the order in which an event passes it. */
export function BacklogPanel({ overview: { backlog, lag } }: { overview: Overview }) {
  const t = useOverviewText().queues;
  const format = useFormat();
  const count = (value: number) => (backlog.isEstimate ? `≈ ${format.compact(value)}` : format.number(value));
  const { oldestCreatedAt } = backlog;
  const stages: Fact[] = [
    { ...t.router, value: lag ? format.number(lag.router) : t.unknown },
    { ...t.sender, value: lag ? format.number(lag.sender) : t.unknown },
    { ...t.pending, value: count(backlog.pending) },
    { ...t.sending, value: count(backlog.sending) },
    { ...t.retrying, value: count(backlog.retrying) },
    { ...t.oldest, value: oldestCreatedAt ? <RelativeTime value={oldestCreatedAt} /> : '–' },
  ];
  return (
    <Panel title={t.title} flush>
      <dl className="stages">
        {stages.map(({ label, hint, value }) => (
          <div key={label}>
            <dt>
              {label}
              <small>{hint}</small>
            </dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}

export function LadderPanel({ lag }: Pick<Overview, 'lag'>) {
  const t = useOverviewText();
  const format = useFormat();
  if (!lag) {
    return (
      <Panel title={t.ladder} flush>
        <EmptyState icon={IconPlugConnectedX} title={t.kafkaAway} text={t.kafkaAwayText} />
      </Panel>
    );
  }
  const most = Math.max(1, ...lag.ladder.map(({ waiting }) => waiting));
  return (
    <Panel title={t.ladder}>
      <Text size="xs" c="dimmed" mb="sm">
        {t.ladderText}
      </Text>
      <dl className="ladder">
        {lag.ladder.map(({ rung, waiting }) => (
          <div key={rung} data-empty={waiting === 0 || undefined}>
            <dt>{rung}</dt>
            <dd className="rung" aria-hidden>
              {waiting > 0 && <span style={{ width: `${(100 * waiting) / most}%` }} />}
            </dd>
            <dd>{format.number(waiting)}</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}

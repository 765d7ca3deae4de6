import { Group, SegmentedControl, Title } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api } from '../../api/client';
import type { EndpointStats as Stats } from '../../api/generated/types.gen';
import { POLL_MS } from '../../api/query-client';
import { Chart } from '../../components/chart';
import { useFilters } from '../../components/filters';
import { optionsOf } from '../../components/options';
import { Figures, Panel } from '../../components/page';
import { Loaded } from '../../components/states';
import { RelativeTime } from '../../components/time';
import { useFormat } from '../../i18n/format';
import { useStatsText } from './text';

const DAY_MS = 86_400_000;

export function EndpointStats({ endpointId: id }: { endpointId: string }) {
  const t = useStatsText();
  const { values, set } = useFilters('period');
  const period = Object.keys(t.periods).find((name) => name === values.period) ?? '1d';
  const stats = useQuery({
    queryKey: ['stats', id, period],
    queryFn() {
      const since =
        period === '1d' ? undefined : new Date(Date.now() - parseInt(period) * DAY_MS).toISOString();
      return api('GET /endpoints/{id}/stats', { path: { id }, query: { since } });
    },
    placeholderData: keepPreviousData,
    refetchInterval: POLL_MS,
  });
  return (
    <>
      <Group justify="space-between" mb={-8}>
        <Title order={2}>{t.activity}</Title>
        <SegmentedControl
          size="xs"
          aria-label={t.period}
          data={optionsOf(t.periods)}
          value={period}
          onChange={(period) => set({ period })}
        />
      </Group>
      <Loaded query={stats}>
        {(data) => (
          <>
            <Totals {...data} />
            <Charts {...data} />
          </>
        )}
      </Loaded>
    </>
  );
}

function Totals({ total: { succeeded, failed, exhausted, durationMs }, backlog }: Stats) {
  const t = useStatsText();
  const format = useFormat();
  const attempts = succeeded + failed;
  return (
    <Figures
      items={[
        {
          label: t.successRate,
          value: attempts ? format.percent(succeeded / attempts) : '–',
          hint: t.ofAttempts(format.number(attempts)),
        },
        {
          label: t.failedAttempts,
          value: format.number(failed),
          hint: t.exhausted(format.number(exhausted)),
        },
        {
          label: t.medianLatency,
          value: durationMs ? format.duration(durationMs.p50) : '–',
          hint: durationMs && `${t.p95}: ${format.duration(durationMs.p95)}`,
        },
        {
          label: t.backlog,
          value:
            format.number(backlog.pending + backlog.sending + backlog.retrying) +
            (backlog.isCapped ? '+' : ''),
          hint: backlog.oldestCreatedAt ? (
            <>
              {t.oldest} <RelativeTime value={backlog.oldestCreatedAt} />
            </>
          ) : (
            t.noBacklog
          ),
        },
      ]}
    />
  );
}

function Charts({ hours, total }: Stats) {
  const t = useStatsText();
  const format = useFormat();
  const points = hours.map(({ hour, succeeded, failed, durationMs }) => ({
    time: Date.parse(hour),
    succeeded,
    failed,
    p50: durationMs?.p50 ?? null,
    p95: durationMs?.p95 ?? null,
  }));
  const shared = {
    points,
    formatTime: format.dayAndHour,
    formatTick: hours.length > 24 ? format.day : format.time,
  };
  const quiet = total.succeeded + total.failed === 0 && <div className="chart-quiet">{t.quiet}</div>;
  return (
    <div className="columns">
      <Panel title={t.outcomes}>
        {quiet || (
          <Chart
            {...shared}
            kind="bars"
            label={t.outcomes}
            formatValue={format.number}
            series={[
              { key: 'succeeded', label: t.succeeded, tone: 'good' },
              { key: 'failed', label: t.failed, tone: 'bad' },
            ]}
          />
        )}
      </Panel>
      <Panel title={t.latency}>
        {quiet || (
          <Chart
            {...shared}
            kind="lines"
            label={t.latency}
            formatValue={format.duration}
            series={[
              { key: 'p50', label: t.median, tone: 'info' },
              { key: 'p95', label: t.p95, tone: 'warning' },
            ]}
          />
        )}
      </Panel>
    </div>
  );
}

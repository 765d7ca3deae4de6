import { IconChartBar } from '@tabler/icons-react';
import type { Overview } from '../api/generated/types.gen';
import { Chart } from '../components/chart';
import { Panel } from '../components/page';
import { EmptyState } from '../components/states';
import { useFormat } from '../i18n/format';
import { useOverviewText } from './text/overview';

export function TrafficCharts({ overview: { series, total, stepSeconds } }: { overview: Overview }) {
  const t = useOverviewText();
  const format = useFormat();
  if (total.succeeded + total.failed === 0) {
    return (
      <Panel flush>
        <EmptyState icon={IconChartBar} title={t.noTraffic} text={t.noTrafficText} />
      </Panel>
    );
  }
  // Counts, since the rates of a quiet system would all round to zero.
  const attempts = t.attemptsPer(stepSeconds);
  const points = series.map(({ at, ...figures }) => ({ time: Date.parse(at), ...figures }));
  const shared = { points, formatTick: format.time, formatTime: format.dateTime };
  return (
    <div className="columns">
      <Panel title={attempts}>
        <Chart
          {...shared}
          label={attempts}
          kind="bars"
          series={[
            { key: 'succeeded', label: t.succeeded, tone: 'good' },
            { key: 'failed', label: t.failed, tone: 'bad' },
          ]}
          formatValue={format.number}
        />
      </Panel>
      <Panel title={t.latency}>
        <Chart
          {...shared}
          label={t.latency}
          kind="lines"
          series={[{ key: 'meanDurationMs', label: t.mean, tone: 'info' }]}
          formatValue={format.duration}
        />
      </Panel>
    </div>
  );
}

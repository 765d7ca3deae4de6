import { Anchor, Group } from '@mantine/core';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { Link } from 'react-router';
import { api } from '../api/client';
import type { Overview } from '../api/generated/types.gen';
import { Figures, PageHeader, Panel } from '../components/page';
import { Loaded } from '../components/states';
import { useFormat } from '../i18n/format';
import { BacklogPanel, LadderPanel } from './queues';
import { PauseButton, PausedBanner } from './sending-switch';
import { useSpanSwitch } from './span-switch';
import { useOverviewText } from './text/overview';
import { TrafficCharts } from './traffic-charts';
import { WorstEndpoints } from './worst-endpoints';

const LIVE_MS = 5000;
const NO_FIGURE = '–';

export function OverviewPage() {
  const t = useOverviewText();
  const [span, spanSwitch] = useSpanSwitch(t.spans, '1h');
  const query = useQuery({
    queryKey: ['overview', span],
    queryFn: () => api('GET /overview', { query: { span } }),
    placeholderData: keepPreviousData,
    refetchInterval: LIVE_MS,
  });
  const seeAll = (
    <Anchor component={Link} to="/operator/endpoints" size="sm">
      {t.worst.seeAll}
    </Anchor>
  );
  const actions = (
    <Group gap="xs">
      {spanSwitch}
      {query.data?.sending.paused === false && <PauseButton />}
    </Group>
  );
  return (
    <>
      <PageHeader title={t.title} description={t.description} actions={actions} />
      <Loaded query={query}>
        {(overview) => (
          <>
            {overview.sending.pausedSince && <PausedBanner since={overview.sending.pausedSince} />}
            <Headlines overview={overview} span={t.spans[span]} />
            <TrafficCharts overview={overview} />
            <div className="columns queues">
              <BacklogPanel overview={overview} />
              <LadderPanel lag={overview.lag} />
            </div>
            <Panel title={t.worst.title} actions={seeAll} flush>
              <WorstEndpoints hours={1} limit={5} />
            </Panel>
          </>
        )}
      </Loaded>
    </>
  );
}

function Headlines({ overview: { now, total, backlog, lag }, span }: { overview: Overview; span: string }) {
  const t = useOverviewText();
  const format = useFormat();
  const open = backlog.pending + backlog.sending + backlog.retrying;
  return (
    <Figures
      items={[
        {
          label: t.perSecond,
          value: format.number(now.deliveriesPerSecond),
          hint: t.failuresNow(format.number(now.failuresPerSecond)),
        },
        {
          label: t.successRate,
          value: total.successRate === null ? NO_FIGURE : format.percent(total.successRate),
          hint: t.attemptsIn(format.number(total.succeeded + total.failed), span),
        },
        {
          label: t.backlog,
          value: backlog.isEstimate ? `≈ ${format.compact(open)}` : format.number(open),
          hint: t.backlogHint,
        },
        {
          label: t.routerLag,
          value: lag ? format.number(lag.router) : NO_FIGURE,
          hint: lag ? t.routerLagHint : t.kafkaAway,
        },
      ]}
    />
  );
}

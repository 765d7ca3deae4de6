import { IconCircleCheck } from '@tabler/icons-react';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { api } from '../api/client';
import type { WorstEndpoint } from '../api/generated/types.gen';
import { POLL_MS } from '../api/query-client';
import { DataTable, type Column } from '../components/data-table';
import { PageHeader, Panel } from '../components/page';
import { EmptyState, Loaded } from '../components/states';
import { RelativeTime } from '../components/time';
import { useFormat } from '../i18n/format';
import { Health } from '../workspace/endpoints/badges';
import { WorkspaceLink } from './open-workspace';
import { useSpanSwitch } from './span-switch';
import { useOverviewText } from './text/overview';

export function WorstEndpointsPage() {
  const t = useOverviewText().worst;
  const [span, spanSwitch] = useSpanSwitch(t.spans, '1h');
  return (
    <>
      <PageHeader title={t.title} description={t.description} actions={spanSwitch} />
      <Panel flush>
        <WorstEndpoints hours={parseInt(span)} limit={50} />
      </Panel>
    </>
  );
}

export function WorstEndpoints({ hours, limit }: { hours: number; limit: number }) {
  const t = useOverviewText().worst;
  const format = useFormat();
  const query = useQuery({
    queryKey: ['worst-endpoints', hours, limit],
    queryFn: () => api('GET /overview/worst-endpoints', { query: { hours, limit } }),
    placeholderData: keepPreviousData,
    refetchInterval: POLL_MS,
  });
  const columns: Column<WorstEndpoint>[] = [
    {
      header: t.endpoint,
      cell: ({ id, workspace, workspaceName, url }) => (
        <>
          <WorkspaceLink workspace={workspace} endpoint={id}>
            {url}
          </WorkspaceLink>
          <div className="dimmed">{workspaceName}</div>
        </>
      ),
    },
    { header: t.health, cell: (row) => <Health endpoint={row} /> },
    {
      header: t.failingSince,
      cell: ({ failingSince }) => failingSince && <RelativeTime value={failingSince} />,
    },
    { header: t.failures, align: 'right', cell: ({ failed }) => format.number(failed) },
    { header: t.exhausted, align: 'right', cell: ({ exhausted }) => format.number(exhausted) },
    { header: t.success, align: 'right', cell: ({ successRate }) => format.percent(successRate ?? 0) },
    {
      header: t.p95,
      align: 'right',
      cell: ({ durationMs }) => durationMs && format.duration(durationMs.p95),
    },
  ];
  return (
    <Loaded query={query}>
      {({ data, since }) =>
        data.length === 0 ? (
          <EmptyState icon={IconCircleCheck} title={t.none} text={t.noneSince(format.dayAndHour(since))} />
        ) : (
          <>
            <DataTable label={t.title} columns={columns} rows={data} rowKey={({ id }) => id} />
            <div className="panel-footer footnote">{t.countedSince(format.dayAndHour(since))}</div>
          </>
        )
      }
    </Loaded>
  );
}

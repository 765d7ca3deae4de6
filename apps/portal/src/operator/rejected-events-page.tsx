import { Button, NativeSelect } from '@mantine/core';
import { IconCircleCheck, IconSearchOff } from '@tabler/icons-react';
import { api } from '../api/client';
import type { RejectedEvent } from '../api/generated/types.gen';
import { asNoMatch } from '../api/no-match';
import { usePagedQuery } from '../api/paged-query';
import type { Column } from '../components/data-table';
import { useFilters } from '../components/filters';
import { optionsOf } from '../components/options';
import { PageHeader, Panel } from '../components/page';
import { PagedTable } from '../components/paged-table';
import { SearchField } from '../components/search-field';
import { EmptyState } from '../components/states';
import { Time } from '../components/time';
import { RejectionStatus } from './rejected-event-page';
import { useRejectedText } from './text/rejected';

export function RejectedEventsPage() {
  const t = useRejectedText();
  const { values, set, clear, isFiltered } = useFilters('eventId', 'workspace', 'reason');
  const reason = values.reason as RejectedEvent['reason'] | undefined;
  const query = usePagedQuery(['rejected-events', values], (paging) =>
    api('GET /rejected-events', { query: { ...values, reason, ...paging } }).catch(asNoMatch),
  );
  const columns: Column<RejectedEvent>[] = [
    {
      header: t.reason,
      cell: (row) => (
        <>
          {t.reasons[row.reason]}
          <span className="rejection-message">{row.message}</span>
        </>
      ),
    },
    { header: t.workspace, cell: ({ workspace }) => workspace && <code>{workspace}</code> },
    { header: t.eventId, cell: ({ eventId }) => eventId && <code>{eventId}</code> },
    { header: t.status, cell: (row) => <RejectionStatus record={row} /> },
    { header: t.rejectedAt, cell: ({ createdAt }) => <Time value={createdAt} /> },
  ];
  const empty = isFiltered ? (
    <EmptyState icon={IconSearchOff} title={t.noMatch} text={t.noMatchText}>
      <Button variant="default" onClick={clear}>
        {t.clear}
      </Button>
    </EmptyState>
  ) : (
    <EmptyState icon={IconCircleCheck} title={t.none} text={t.noneText} />
  );

  return (
    <>
      <PageHeader title={t.title} description={t.description} />
      <Panel flush>
        <div className="toolbar" role="search">
          <SearchField label={t.eventId} value={values.eventId} onChange={(eventId) => set({ eventId })} />
          <SearchField
            label={t.workspaceId}
            value={values.workspace}
            onChange={(workspace) => set({ workspace })}
          />
          <NativeSelect
            aria-label={t.reason}
            value={reason ?? ''}
            onChange={(event) => set({ reason: event.currentTarget.value })}
            data={optionsOf({ '': t.anyReason, ...t.reasons })}
          />
        </div>
        <PagedTable
          label={t.title}
          query={query}
          columns={columns}
          href={({ id }) => `/operator/rejected/${id}`}
          empty={empty}
        />
      </Panel>
    </>
  );
}

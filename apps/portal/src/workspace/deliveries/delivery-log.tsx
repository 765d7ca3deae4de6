import { Button, Group, Text } from '@mantine/core';
import { IconArrowUp, IconInbox, IconSearchOff } from '@tabler/icons-react';
import { Link } from 'react-router';
import type { Delivery } from '../../api/generated/types.gen';
import { DataTable, type Column } from '../../components/data-table';
import { Panel } from '../../components/page';
import { Pager } from '../../components/pager';
import { EmptyState, Loaded } from '../../components/states';
import { Time } from '../../components/time';
import { useFormat } from '../../i18n/format';
import { EndpointName } from '../endpoint-name';
import { eventPath } from '../queries';
import { useWorkspaceText } from '../text';
import { LogFilters, useLogFilters } from './log-filters';
import { useLogQuery } from './log-query';
import { DeliveryStatus } from './outcome';
import { useDeliveryText } from './text';

/** The log of one endpoint, or of all. */
export function DeliveryLog({ endpointId }: { endpointId?: string }) {
  const t = { ...useWorkspaceText(), ...useDeliveryText() };
  const { values, isFiltered, clear } = useLogFilters();
  const { query, table, showNewer } = useLogQuery({ ...values, endpointId: endpointId ?? values.endpointId });
  const columns = useColumns(!endpointId);

  const noMatch = (
    <EmptyState icon={IconSearchOff} title={t.noMatch} text={values.eventId && t.noMatchText}>
      <Group gap="xs" justify="center">
        <Button variant="default" onClick={clear}>
          {t.clear}
        </Button>
        {values.eventId && (
          <Button component={Link} to={eventPath(values.eventId)}>
            {t.whyNot}
          </Button>
        )}
      </Group>
    </EmptyState>
  );

  return (
    <Panel flush title={endpointId && t.deliveries}>
      <LogFilters withEndpoint={!endpointId} />
      <Loaded query={query}>
        {({ data, nextCursor, hasNewer }) => (
          <>
            {data.length > 0 && (
              <div ref={table}>
                <DataTable
                  label={t.deliveries}
                  columns={columns}
                  rows={data}
                  rowKey={({ id }) => id}
                  href={({ id }) => `/deliveries/${id}`}
                />
              </div>
            )}
            {data.length === 0 &&
              (isFiltered ? noMatch : <EmptyState icon={IconInbox} title={t.none} text={t.noneText} />)}
            <Pager nextCursor={nextCursor} />
            {hasNewer && (
              <div className="new-rows">
                <Button radius="xl" leftSection={<IconArrowUp size={16} />} onClick={showNewer}>
                  {t.showNew}
                </Button>
              </div>
            )}
          </>
        )}
      </Loaded>
    </Panel>
  );
}

function useColumns(withEndpoint: boolean): Column<Delivery>[] {
  const t = { ...useWorkspaceText(), ...useDeliveryText() };
  const format = useFormat();
  const endpoint: Column<Delivery> = {
    header: t.endpoint,
    cell: ({ endpointId }) => (
      <Text size="sm" lineClamp={2} miw={140}>
        <EndpointName id={endpointId} />
      </Text>
    ),
  };
  return [
    {
      header: t.eventType,
      cell: ({ type, eventId, isTest }) => (
        <>
          {type} {isTest && <span className="tag">{t.test}</span>}
          <Text size="xs" c="dimmed" ff="monospace" lineClamp={1}>
            {eventId}
          </Text>
        </>
      ),
    },
    { header: t.status, cell: (delivery) => <DeliveryStatus delivery={delivery} /> },
    ...(withEndpoint ? [endpoint] : []),
    { header: t.attempts, align: 'right', cell: ({ attemptCount }) => attemptCount },
    { header: 'HTTP', align: 'right', cell: ({ responseStatus }) => responseStatus },
    {
      header: t.error,
      cell: ({ errorCode, errorMessage }) =>
        errorCode && (
          <span className="whole-words" title={errorMessage ?? undefined}>
            {t.errors[errorCode]}
          </span>
        ),
    },
    {
      header: t.duration,
      align: 'right',
      cell: ({ durationMs }) => durationMs !== null && format.duration(durationMs),
    },
    { header: t.created, align: 'right', cell: ({ createdAt }) => <Time value={createdAt} /> },
  ];
}

import { IconClockOff, IconSearchOff, IconWebhook } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { Navigate, useSearchParams } from 'react-router';
import { apiText } from '../../api/client';
import type { EventDetail } from '../../api/generated/types.gen';
import { POLL_MS } from '../../api/query-client';
import { CodeBlock } from '../../components/code-block';
import { DataTable } from '../../components/data-table';
import { textsIn } from '../../components/json-text';
import { Facts, PageHeader, Panel } from '../../components/page';
import { EmptyState, isNotFound, Loaded } from '../../components/states';
import { Status } from '../../components/status';
import { Time } from '../../components/time';
import { DeliveryStatus, useFailureText } from '../deliveries/outcome';
import { EndpointName } from '../endpoint-name';
import { useWorkspaceText } from '../text';
import { useEventText } from './text';

export function EventPage() {
  const id = useSearchParams()[0].get('id');
  return id ? <EventView key={id} id={id} /> : <Navigate to="/events" replace />;
}

const readEvent = (text: string) => ({ ...(JSON.parse(text) as EventDetail), data: textsIn(text)('data')! });

function EventView({ id }: { id: string }) {
  const t = { ...useWorkspaceText(), ...useEventText() };
  const query = useQuery({
    queryKey: ['event', id],
    queryFn: () => apiText('GET /events/{id}', { path: { id } }),
    select: readEvent,
    refetchInterval: POLL_MS,
  });
  return (
    <>
      <PageHeader back={{ to: '/events', label: t.events }} title={id} />
      {isNotFound(query.error) ? (
        <Panel flush>
          <EmptyState icon={IconSearchOff} title={t.unknown} text={t.unknownText} />
        </Panel>
      ) : (
        <Loaded query={query}>
          {(event) => (
            <>
              <Panel>
                <Facts
                  items={[
                    { label: t.eventType, value: event.type },
                    { label: t.occurred, value: <Time value={event.occurredAt} /> },
                    { label: t.arrived, value: <Time value={event.createdAt} /> },
                    { label: t.orderingKey, value: event.orderingKey && <code>{event.orderingKey}</code> },
                  ]}
                />
              </Panel>
              <Panel flush title={t.outcomes}>
                <Outcomes {...event} />
              </Panel>
              <Panel title={t.data}>
                {event.bodyExpired ? (
                  <EmptyState icon={IconClockOff} title={t.bodyExpired} text={t.bodyExpiredText} />
                ) : (
                  <CodeBlock label={t.asPublished} text={event.data} />
                )}
              </Panel>
            </>
          )}
        </Loaded>
      )}
    </>
  );
}

function Outcomes({ deliveries, skipped }: EventDetail) {
  const t = { ...useWorkspaceText(), ...useEventText() };
  const describe = useFailureText();
  const rows = [
    ...deliveries.map((delivery) => ({
      endpointId: delivery.endpointId,
      href: `/deliveries/${delivery.id}`,
      status: <DeliveryStatus delivery={delivery} />,
      explanation: delivery.status === 'SUCCEEDED' ? `HTTP ${delivery.responseStatus}` : describe(delivery),
    })),
    ...skipped.map(({ endpointId, reason }) => ({
      endpointId,
      href: `/endpoints/${endpointId}`,
      status: <Status tone="neutral">{t.notSent}</Status>,
      explanation: t.reasons[reason],
    })),
  ];
  if (rows.length === 0) return <EmptyState icon={IconWebhook} title={t.notSent} text={t.noEndpoints} />;
  return (
    <DataTable
      label={t.outcomes}
      rows={rows}
      rowKey={({ href }) => href}
      href={({ href }) => href}
      columns={[
        { header: t.endpoint, cell: ({ endpointId }) => <EndpointName id={endpointId} /> },
        { header: t.status, cell: ({ status }) => status },
        { header: t.explanation, cell: ({ explanation }) => explanation },
      ]}
    />
  );
}

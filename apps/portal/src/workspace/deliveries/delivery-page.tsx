import { Anchor, Button } from '@mantine/core';
import { IconClockOff, IconRefresh } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { Link, useParams } from 'react-router';
import { api } from '../../api/client';
import type { DeliveryDetail } from '../../api/generated/types.gen';
import { queryClient } from '../../api/query-client';
import { CodeBlock } from '../../components/code-block';
import { Copyable } from '../../components/copy';
import { Facts, PageHeader, Panel } from '../../components/page';
import { ActionError, EmptyState, Loaded } from '../../components/states';
import { Banner } from '../../components/status';
import { RelativeTime, Time } from '../../components/time';
import { useCanManage, useSession } from '../../session/session';
import { EndpointName } from '../endpoint-name';
import { eventPath, isFinished, useDelivery, useEndpoints } from '../queries';
import { useWorkspaceText } from '../text';
import { Attempts } from './attempts';
import { DeliveryStatus } from './outcome';
import { useDeliveryText } from './text';

export function DeliveryPage() {
  const id = useParams().id!;
  return <Loaded query={useDelivery(id)}>{(delivery) => <Delivery key={id} delivery={delivery} />}</Loaded>;
}

function Delivery({ delivery }: { delivery: DeliveryDetail }) {
  const t = { ...useWorkspaceText(), ...useDeliveryText() };
  const { id, endpointId, requestBody, isTest } = delivery;
  const endpoints = useEndpoints().data;
  const endpoint = endpoints?.find((candidate) => candidate.id === endpointId);
  const isSuspended = useSession().workspace!.status === 'SUSPENDED';
  const resend = useMutation({
    mutationFn: () => api('POST /deliveries/{id}/resend', { path: { id } }),
    onSuccess: (reopened) => queryClient.setQueryData(['delivery', id], { ...delivery, ...reopened }),
  });
  const offersResend = useCanManage() && !isTest && requestBody !== null;
  const isInactive = endpoints !== undefined && endpoint?.status !== 'ACTIVE';

  return (
    <>
      <PageHeader
        back={
          endpoint
            ? { to: `/endpoints/${endpointId}`, label: endpoint.url }
            : { to: '/deliveries', label: t.deliveries }
        }
        title={delivery.type}
        status={
          <>
            <DeliveryStatus delivery={delivery} />
            {isTest && <span className="tag">{t.test}</span>}
          </>
        }
        description={offersResend && isInactive && isFinished(delivery) && t.needsActive}
        actions={
          offersResend && (
            <Button
              leftSection={<IconRefresh size={16} />}
              disabled={isInactive || !isFinished(delivery)}
              loading={resend.isPending}
              onClick={() => resend.mutate()}
            >
              {t.resend}
            </Button>
          )
        }
      />
      <ActionError error={resend.error} />
      <Outlook delivery={delivery} isHeld={!isTest && (isSuspended || endpoint?.status === 'PAUSED')} />
      <Panel>
        <Facts
          items={[
            { label: t.id, value: <Copyable value={id} /> },
            {
              label: t.eventId,
              value: isTest ? (
                <code>{delivery.eventId}</code>
              ) : (
                <Anchor component={Link} to={eventPath(delivery.eventId)} inherit>
                  <code>{delivery.eventId}</code>
                </Anchor>
              ),
            },
            { label: t.endpoint, value: <EndpointName id={endpointId} /> },
            { label: t.created, value: <Time value={delivery.createdAt} /> },
            { label: t.orderingKey, value: delivery.orderingKey && <code>{delivery.orderingKey}</code> },
            { label: t.resends, value: delivery.resendCount || null },
          ]}
        />
      </Panel>
      <div className="columns">
        <Panel title={t.attempts}>
          <Attempts delivery={delivery} />
        </Panel>
        <Panel title={t.request}>
          {requestBody === null ? (
            <EmptyState icon={IconClockOff} title={t.bodyExpired} text={t.bodyExpiredText} />
          ) : (
            <CodeBlock label={t.requestBody} text={requestBody} />
          )}
        </Panel>
      </div>
    </>
  );
}

/** What an unfinished delivery waits for. */
function Outlook({ delivery, isHeld }: { delivery: DeliveryDetail; isHeld: boolean }) {
  const t = useDeliveryText();
  const { waitingFor, nextAttemptAt, status } = delivery;
  if (isFinished(delivery) || status === 'SENDING') return null;
  if (waitingFor) {
    return (
      <Banner
        tone="info"
        action={
          <Button variant="default" component={Link} to={`/deliveries/${waitingFor}`}>
            {t.viewBlocker}
          </Button>
        }
      >
        {t.waitingFor}
      </Banner>
    );
  }
  if (isHeld) return <Banner tone="neutral">{t.held}</Banner>;
  return (
    nextAttemptAt && (
      <Banner tone="info" title={t.nextAttempt}>
        <Time value={nextAttemptAt} />
        {/* A screen reader would announce each tick. */}
        <span aria-hidden>
          {' '}
          · <RelativeTime value={nextAttemptAt} />
        </span>
      </Banner>
    )
  );
}

import { Anchor, Button } from '@mantine/core';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'react-router';
import { api } from '../../api/client';
import type { Endpoint } from '../../api/generated/types.gen';
import { POLL_MS } from '../../api/query-client';
import { ActionError } from '../../components/states';
import { Banner } from '../../components/status';
import { useFormat } from '../../i18n/format';
import { useCanManage } from '../../session/session';
import { useFailureText } from '../deliveries/outcome';
import { JobDialog } from '../jobs/job-dialog';
import { useSetStatus } from './set-status';
import { useEndpointText } from './text';

/** Says why an endpoint gets nothing, and offers the way out. */
export function HealthBanner({ endpoint }: { endpoint: Endpoint }) {
  const t = useEndpointText();
  const { id, status } = endpoint;
  const canManage = useCanManage();
  const [offersCatchUp, setOffersCatchUp] = useState(false);
  const resume = useSetStatus(id);
  const enable = useMutation({
    mutationFn: () => api('POST /endpoints/{id}/enable', { path: { id }, body: {} }),
    onSuccess: () => setOffersCatchUp(true),
  });
  // New events would overtake the missed ones, unless enabling and catching up are one call.
  const reactivate = () => (endpoint.ordered ? setOffersCatchUp(true) : enable.mutate());

  return (
    <>
      {status === 'DISABLED_FAILING' && (
        <Banner
          tone="bad"
          title={t.disabled}
          action={
            canManage && (
              <Button loading={enable.isPending} onClick={reactivate}>
                {t.reactivate}
              </Button>
            )
          }
        >
          <Cause endpoint={endpoint} />
          {t.disabledText}
        </Banner>
      )}
      {status === 'PAUSED' && (
        <Banner
          tone="neutral"
          title={t.paused}
          action={
            canManage && (
              <Button variant="default" loading={resume.isPending} onClick={() => resume.mutate('ACTIVE')}>
                {t.resume}
              </Button>
            )
          }
        >
          {t.pausedText}
        </Banner>
      )}
      {status === 'ACTIVE' && endpoint.failingSince && (
        <Banner tone="warning" title={t.failing}>
          <Cause endpoint={endpoint} />
          {t.failingText}
        </Banner>
      )}
      <ActionError error={enable.error ?? resume.error} />
      {offersCatchUp && (
        <JobDialog
          endpoint={endpoint}
          kind="catchUp"
          reactivation={endpoint.ordered ? 'pending' : 'done'}
          onClose={() => setOffersCatchUp(false)}
        />
      )}
    </>
  );
}

function Cause({ endpoint: { id, failingSince } }: { endpoint: Endpoint }) {
  const t = useEndpointText();
  const format = useFormat();
  const describe = useFailureText();
  const { data: failure } = useQuery({
    queryKey: ['last failure', id],
    // A disabling may have cancelled a whole page of deliveries that were never tried.
    queryFn: async () =>
      (await lastFailure(id, 'FAILED,RETRYING,CANCELLED')) ?? (await lastFailure(id, 'FAILED')) ?? null,
    refetchInterval: POLL_MS,
  });
  return (
    <div>
      {failingSince && t.failingSince(format.dayAndHour(failingSince))}{' '}
      {failure && (
        <>
          {t.lastError}{' '}
          <Anchor component={Link} to={`/deliveries/${failure.id}`} inherit c="inherit" underline="always">
            {describe(failure)}
          </Anchor>
        </>
      )}
    </div>
  );
}

async function lastFailure(id: string, status: string) {
  const { data } = await api('GET /endpoints/{id}/deliveries', { path: { id }, query: { status } });
  return data
    .filter(({ errorCode, lastAttemptAt, isTest }) => errorCode && lastAttemptAt && !isTest)
    .sort((a, b) => b.lastAttemptAt!.localeCompare(a.lastAttemptAt!))[0];
}

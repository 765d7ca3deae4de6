import { Button, Group, Loader, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useMutation } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { api } from '../../api/client';
import type { Endpoint, Job } from '../../api/generated/types.gen';
import { Dialog, DialogActions } from '../../components/dialog';
import { ActionError } from '../../components/states';
import { Banner } from '../../components/status';
import { TimeInput } from '../../components/time-input';
import { useCommonText } from '../../i18n/common';
import { JobCounts, JobProgress } from './job-views';
import { sendsAnything, startJob, useDryRun, useJob, type Span } from './jobs';
import { useJobText } from './text';

const DAY_MS = 86_400_000;

interface JobDialogProps {
  endpoint: Endpoint;
  kind: Job['kind'];
  /** While it is pending, the endpoint is still disabled, and either answer reactivates it. */
  reactivation?: 'pending' | 'done';
  onClose: () => void;
}

/** A dry run's counts, then the job's progress. */
export function JobDialog({ endpoint: { id }, kind, reactivation, onClose }: JobDialogProps) {
  const enablesToo = reactivation === 'pending';
  const t = useJobText();
  const { done } = useCommonText();
  const [span, setSpan] = useState<Span>(() => ({ since: new Date(Date.now() - DAY_MS).toISOString() }));
  const [countedSpan] = useDebouncedValue(span, 500);
  const order = { endpointId: id, kind, span: countedSpan };
  const dryRun = useDryRun(order);
  const start = useMutation({ mutationFn: () => startJob(order) });
  const enable = useMutation({
    mutationFn: () => api('POST /endpoints/{id}/enable', { path: { id }, body: {} }),
    onSuccess: onClose,
  });
  const job = useJob(start.data);
  const counted = span === countedSpan && dryRun.job?.status === 'SUCCEEDED' ? dryRun.job : undefined;

  const frame = (content: ReactNode, actions: ReactNode) => (
    <Dialog title={t.kinds[kind].title} size={520} onClose={onClose}>
      {content}
      <ActionError error={job.data ? job.error : (start.error ?? enable.error ?? dryRun.error)} />
      <DialogActions>{actions}</DialogActions>
    </Dialog>
  );

  if (job.data) {
    return frame(
      <>
        <JobProgress job={job.data} />
        <JobCounts job={job.data} />
      </>,
      <Button onClick={onClose} autoFocus>
        {done}
      </Button>,
    );
  }
  return frame(
    <>
      {reactivation === 'done' && <Banner tone="good">{t.reactivated}</Banner>}
      <Text size="sm">
        {t.kinds[kind].text} {enablesToo && t.keepsOrder}
      </Text>
      {kind !== 'catchUp' && (
        <div className="fields">
          <TimeInput label={t.since} value={span.since} onChange={(since) => setSpan({ ...span, since })} />
          <TimeInput
            label={t.until}
            description={t.untilHint}
            value={span.until}
            onChange={(until) => setSpan({ ...span, until })}
          />
        </div>
      )}
      {counted ? <Counted job={counted} /> : !dryRun.error && <Counting job={dryRun.job} />}
    </>,
    <>
      <Button
        variant="default"
        loading={enable.isPending}
        onClick={enablesToo ? () => enable.mutate() : onClose}
      >
        {enablesToo ? t.enableOnly : t.notNow}
      </Button>
      <Button
        disabled={!counted || !(enablesToo || sendsAnything(counted))}
        loading={start.isPending}
        onClick={() => start.mutate()}
      >
        {enablesToo ? t.enableAndCatchUp : t.kinds[kind].start}
      </Button>
    </>,
  );
}

function Counted({ job }: { job: Job }) {
  const t = useJobText();
  return (
    <>
      <JobCounts job={job} />
      {!sendsAnything(job) && <Banner tone="neutral">{t.nothing}</Banner>}
    </>
  );
}

function Counting({ job }: { job: Job | undefined }) {
  const t = useJobText();
  if (job?.status === 'FAILED' || job?.status === 'CANCELLED') {
    return (
      <Banner tone="bad">
        {t.statuses.FAILED} {job.error}
      </Banner>
    );
  }
  return (
    <Group role="status" gap="xs" py="xs" c="dimmed">
      <Loader size="xs" /> {t.counting}
    </Group>
  );
}

import { Button, Stack } from '@mantine/core';
import { IconRefresh } from '@tabler/icons-react';
import { useMutation, useQuery } from '@tanstack/react-query';
import { useParams } from 'react-router';
import { api } from '../api/client';
import type { RejectedEvent } from '../api/generated/types.gen';
import { CodeBlock } from '../components/code-block';
import { Copyable } from '../components/copy';
import { Facts, PageHeader, Panel } from '../components/page';
import { ActionError, Loaded } from '../components/states';
import { Banner, Status } from '../components/status';
import { Time } from '../components/time';
import { useCanManage } from '../session/session';
import { useRejectedText } from './text/rejected';

export function RejectionStatus({ record }: { record: RejectedEvent }) {
  const t = useRejectedText();
  return record.replayedAt ? (
    <Status tone="good">{t.replayed}</Status>
  ) : (
    <Status tone="bad">{t.rejected}</Status>
  );
}

export function RejectedEventPage() {
  const id = useParams().id!;
  const query = useQuery({
    queryKey: ['rejected-event', id],
    queryFn: () => api('GET /rejected-events/{id}', { path: { id } }),
  });
  return <Loaded query={query}>{(record) => <Rejection key={id} record={record} />}</Loaded>;
}

function Rejection({ record }: { record: RejectedEvent }) {
  const t = useRejectedText();
  const { id, body, truncated, workspace, eventId, type, replayedAt } = record;
  const canManage = useCanManage();
  const replay = useMutation({
    mutationFn: () => api('POST /rejected-events/{id}/replay', { path: { id } }),
  });
  const replayButton = (
    <Button
      leftSection={<IconRefresh size={16} aria-hidden />}
      loading={replay.isPending}
      onClick={() => replay.mutate()}
    >
      {t.replay}
    </Button>
  );
  return (
    <>
      <PageHeader
        title={t.reasons[record.reason]}
        status={<RejectionStatus record={record} />}
        description={record.message}
        back={{ to: '/operator/rejected', label: t.title }}
        actions={canManage && body !== null && !truncated && replayButton}
      />
      <ActionError error={replay.error} />
      {replay.isSuccess && <Banner tone="good">{t.replayDone}</Banner>}
      <Panel title={t.details}>
        <Facts
          items={[
            { label: t.workspace, value: workspace && <Copyable value={workspace} /> },
            { label: t.eventId, value: eventId && <Copyable value={eventId} /> },
            { label: t.type, value: type && <code>{type}</code> },
            { label: t.rejectedAt, value: <Time value={record.createdAt} /> },
            { label: t.topic, value: <code>{record.topic}</code> },
            { label: t.partition, value: record.partition },
            { label: t.offset, value: record.offset },
            { label: t.replayedAt, value: replayedAt && <Time value={replayedAt} /> },
          ]}
        />
      </Panel>
      <Panel title={t.record}>
        {body === null ? (
          <Banner tone="neutral">{t.noBody}</Banner>
        ) : (
          <Stack>
            {truncated && <Banner tone="warning">{t.truncated}</Banner>}
            <CodeBlock text={body} label={t.value} />
          </Stack>
        )}
      </Panel>
    </>
  );
}

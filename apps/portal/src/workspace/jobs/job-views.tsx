import { Button, Group, Progress, Stack } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { api } from '../../api/client';
import type { Job } from '../../api/generated/types.gen';
import { ActionError } from '../../components/states';
import { useFormat } from '../../i18n/format';
import { useCanManage } from '../../session/session';
import { useJobText } from './text';

export function JobCounts({ job: { counts } }: { job: Job }) {
  const t = useJobText();
  const format = useFormat();
  const names = (Object.keys(t.counts) as (keyof Job['counts'])[]).filter((name) => counts[name] > 0);
  return (
    names.length > 0 && (
      <dl className="counts">
        {names.map((name) => (
          <div key={name}>
            <dt>{t.counts[name]}</dt>
            <dd>{format.number(counts[name])}</dd>
          </div>
        ))}
      </dl>
    )
  );
}

const marks = { RUNNING: 'info', SUCCEEDED: 'good', CANCELLED: 'neutral', FAILED: 'bad' } as const;

export function JobProgress({ job: { id, status, progress, error } }: { job: Job }) {
  const t = useJobText();
  const format = useFormat();
  const canManage = useCanManage();
  const stop = useMutation({ mutationFn: () => api('POST /jobs/{id}/cancel', { path: { id } }) });
  return (
    <Stack gap="xs">
      <span role="status">
        {t.statuses[status]} {error}
      </span>
      <Group gap="sm">
        <Progress
          flex={1}
          aria-label={t.progress}
          value={Math.floor(progress * 100)}
          color={`var(--${marks[status]}-mark)`}
        />
        {format.percent(progress)}
        {status === 'RUNNING' && canManage && (
          <Button size="compact-xs" variant="default" loading={stop.isPending} onClick={() => stop.mutate()}>
            {t.stop}
          </Button>
        )}
      </Group>
      <ActionError error={stop.error} />
    </Stack>
  );
}

import { Button } from '@mantine/core';
import { IconPlayerPause, IconPlayerPlay } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '../api/client';
import { ConfirmDialog } from '../components/dialog';
import { ActionError } from '../components/states';
import { Banner } from '../components/status';
import { Time } from '../components/time';
import { useCanManage } from '../session/session';
import { useSendingText } from './text/sending';

const useSetPaused = (paused: boolean) =>
  useMutation({ mutationFn: () => api('PUT /sending', { body: { paused } }) });

export function PauseButton() {
  const t = useSendingText();
  const [isAsking, setAsking] = useState(false);
  const pause = useSetPaused(true);
  if (!useCanManage()) return null;
  return (
    <>
      <Button
        variant="default"
        leftSection={<IconPlayerPause size={16} aria-hidden />}
        onClick={() => setAsking(true)}
      >
        {t.pause}
      </Button>
      {isAsking && (
        <ConfirmDialog
          title={t.question}
          text={t.effect}
          confirm={t.confirm}
          action={pause}
          onClose={() => setAsking(false)}
        />
      )}
    </>
  );
}

export function PausedBanner({ since }: { since: string }) {
  const t = useSendingText();
  const resume = useSetPaused(false);
  const action = useCanManage() && (
    <Button
      leftSection={<IconPlayerPlay size={16} aria-hidden />}
      loading={resume.isPending}
      onClick={() => resume.mutate()}
    >
      {t.resume}
    </Button>
  );
  return (
    <>
      <Banner tone="warning" title={t.paused} action={action}>
        <span>
          {t.effect} {t.pausedAt} <Time value={since} />
        </span>
      </Banner>
      <ActionError error={resume.error} />
    </>
  );
}

import { Button, NativeSelect, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '../../api/client';
import { Dialog, DialogActions } from '../../components/dialog';
import { optionsOf } from '../../components/options';
import { ActionError } from '../../components/states';
import { useCommonText } from '../../i18n/common';
import { SecretDialog } from './secret-dialog';
import { useSecretText } from './text';

export function RotateDialog({ endpointId: id, onClose }: { endpointId: string; onClose: () => void }) {
  const t = useSecretText();
  const { cancel } = useCommonText();
  const [overlap, setOverlap] = useState('24h');
  const rotate = useMutation({
    mutationFn: () => api('POST /endpoints/{id}/regenerate-secret', { path: { id }, body: { overlap } }),
  });
  // Closing in mid-call would lose the only sight of the new secret.
  const close = () => !rotate.isPending && onClose();
  if (rotate.data) return <SecretDialog secret={rotate.data.secret} onClose={onClose} />;
  return (
    <Dialog title={t.rotate} onClose={close}>
      <Text size="sm">{t.rotateText}</Text>
      <NativeSelect
        label={t.overlap}
        data={optionsOf(t.overlaps)}
        value={overlap}
        onChange={(event) => setOverlap(event.currentTarget.value)}
      />
      <ActionError error={rotate.error} />
      <DialogActions>
        <Button variant="default" onClick={close}>
          {cancel}
        </Button>
        <Button loading={rotate.isPending} onClick={() => rotate.mutate()}>
          {t.rotate}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

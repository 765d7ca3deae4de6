import { Button, Group, Modal, Stack, Text, type ModalProps } from '@mantine/core';
import type { UseMutationResult } from '@tanstack/react-query';
import { useEffect, useState, type PropsWithChildren } from 'react';
import { queryClient } from '../api/query-client';
import { useCommonText } from '../i18n/common';
import { ActionError } from './states';

/** Open for as long as it is rendered, so that each opening starts afresh. */
export function Dialog({ children, ...props }: Omit<ModalProps, 'opened'>) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  useEffect(() => () => opener?.focus({ preventScroll: true }), [opener]);
  // What a dialog started may have ended since, and the page need not wait for its next poll.
  useEffect(() => () => void queryClient.invalidateQueries(), []);
  return (
    <Modal opened returnFocus={false} closeButtonProps={{ 'aria-label': useCommonText().close }} {...props}>
      <Stack>{children}</Stack>
    </Modal>
  );
}

export function DialogActions({ children }: PropsWithChildren) {
  return (
    <Group justify="flex-end" gap="xs" mt="xs">
      {children}
    </Group>
  );
}

interface ConfirmProps {
  title: string;
  text: string;
  confirm: string;
  action: UseMutationResult<unknown, Error, void>;
  onClose: () => void;
}

/** Asks before an action that is hard to undo. */
export function ConfirmDialog({ title, text, confirm, action, onClose }: ConfirmProps) {
  const t = useCommonText();
  return (
    <Dialog title={title} onClose={onClose}>
      <Text size="sm">{text}</Text>
      <ActionError error={action.error} />
      <DialogActions>
        <Button variant="default" onClick={onClose} data-autofocus>
          {t.cancel}
        </Button>
        <Button
          color="red"
          loading={action.isPending}
          onClick={() => action.mutate(undefined, { onSuccess: onClose })}
        >
          {confirm}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

import { ActionIcon, Button, Menu } from '@mantine/core';
import { IconDots, IconSend } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useRef, useState } from 'react';
import { Link, useNavigate } from 'react-router';
import { api } from '../../api/client';
import type { Endpoint } from '../../api/generated/types.gen';
import { ConfirmDialog } from '../../components/dialog';
import { ActionError } from '../../components/states';
import { JobDialog } from '../jobs/job-dialog';
import { useJobText } from '../jobs/text';
import { RotateDialog } from '../secret/rotate-dialog';
import { useSecretText } from '../secret/text';
import { TestDialog } from '../test-event/test-dialog';
import { useTestText } from '../test-event/text';
import { useSetStatus } from './set-status';
import { useEndpointText } from './text';

const jobKinds = ['catchUp', 'recover', 'replay'] as const;

type Opened = 'test' | 'rotate' | 'delete' | (typeof jobKinds)[number];

export function EndpointActions({ endpoint }: { endpoint: Endpoint }) {
  const t = useEndpointText();
  const [jobText, secretText, testText] = [useJobText(), useSecretText(), useTestText()];
  const { id, status } = endpoint;
  const navigate = useNavigate();
  const menuButton = useRef<HTMLButtonElement>(null);
  const [opened, setOpened] = useState<Opened>();
  const setStatus = useSetStatus(id);
  const remove = useMutation({
    mutationFn: () => api('DELETE /endpoints/{id}', { path: { id } }),
    onSuccess: () => navigate('/endpoints', { replace: true }),
  });
  const close = () => setOpened(undefined);
  const jobKind = jobKinds.find((kind) => kind === opened);

  /** A dialog gives the focus back to where it was, and the menu's item will be gone by then. */
  const opener = (dialog: Opened) => () => {
    menuButton.current?.focus();
    setOpened(dialog);
  };

  return (
    <>
      <Button leftSection={<IconSend size={16} />} onClick={() => setOpened('test')}>
        {testText.title}
      </Button>
      <Button variant="default" component={Link} to={`/endpoints/${id}/edit`}>
        {t.edit}
      </Button>
      <Menu>
        <Menu.Target>
          <ActionIcon variant="default" size={36} aria-label={t.more} ref={menuButton}>
            <IconDots size={18} />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          {status === 'ACTIVE' && <Menu.Item onClick={() => setStatus.mutate('PAUSED')}>{t.pause}</Menu.Item>}
          <Menu.Item onClick={opener('rotate')}>{secretText.rotate}</Menu.Item>
          <Menu.Divider />
          {jobKinds.map((kind) => (
            <Menu.Item key={kind} disabled={status !== 'ACTIVE'} onClick={opener(kind)}>
              {jobText.kinds[kind].title}
            </Menu.Item>
          ))}
          <Menu.Divider />
          <Menu.Item c="var(--bad)" onClick={opener('delete')}>
            {t.delete}
          </Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <ActionError error={setStatus.error} />

      {opened === 'test' && <TestDialog endpoint={endpoint} onClose={close} />}
      {opened === 'rotate' && <RotateDialog endpointId={id} onClose={close} />}
      {jobKind && <JobDialog endpoint={endpoint} kind={jobKind} onClose={close} />}
      {opened === 'delete' && (
        <ConfirmDialog
          title={t.deleteTitle}
          text={t.deleteText(endpoint.url)}
          confirm={t.delete}
          action={remove}
          onClose={close}
        />
      )}
    </>
  );
}

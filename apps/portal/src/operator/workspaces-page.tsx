import { Button } from '@mantine/core';
import { IconBuildings, IconSearchOff } from '@tabler/icons-react';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '../api/client';
import type { Workspace } from '../api/generated/types.gen';
import { asNoMatch } from '../api/no-match';
import { usePagedQuery } from '../api/paged-query';
import type { Column } from '../components/data-table';
import { ConfirmDialog } from '../components/dialog';
import { useFilters } from '../components/filters';
import { PageHeader, Panel } from '../components/page';
import { PagedTable } from '../components/paged-table';
import { SearchField } from '../components/search-field';
import { ActionError, EmptyState } from '../components/states';
import { Status } from '../components/status';
import { Time } from '../components/time';
import { useCanManage } from '../session/session';
import { WorkspaceLink } from './open-workspace';
import { useWorkspacesText } from './text/workspaces';

const setStatus = (id: string, status: Workspace['status']) =>
  api('PATCH /workspaces/{id}', { path: { id }, body: { status } });

export function WorkspacesPage() {
  const t = useWorkspacesText();
  const { values, set, isFiltered } = useFilters('idPrefix');
  const query = usePagedQuery(['workspaces', values], (paging) =>
    api('GET /workspaces', { query: { ...values, ...paging } }).catch(asNoMatch),
  );
  const [suspending, setSuspending] = useState<Workspace>();
  const resume = useMutation({ mutationFn: (id: string) => setStatus(id, 'ACTIVE') });

  function actionFor(workspace: Workspace) {
    const isActive = workspace.status === 'ACTIVE';
    const label = isActive ? t.suspend : t.resume;
    return (
      <Button
        className="row-action"
        size="xs"
        variant="default"
        aria-label={`${label} ${workspace.name}`}
        onClick={() => (isActive ? setSuspending(workspace) : resume.mutate(workspace.id))}
      >
        {label}
      </Button>
    );
  }

  const columns: Column<Workspace>[] = [
    { header: t.name, cell: ({ id, name }) => <WorkspaceLink workspace={id}>{name}</WorkspaceLink> },
    { header: t.id, cell: ({ id }) => <code>{id}</code> },
    {
      header: t.status,
      cell: ({ status }) => (
        <Status tone={status === 'ACTIVE' ? 'good' : 'warning'}>{t.statuses[status]}</Status>
      ),
    },
    { header: t.policy, cell: ({ policy }) => policy },
    { header: t.created, cell: ({ createdAt }) => <Time value={createdAt} /> },
  ];
  if (useCanManage()) columns.push({ header: t.action, align: 'right', cell: actionFor });
  const empty = isFiltered ? (
    <EmptyState icon={IconSearchOff} title={t.noMatch} text={t.noMatchText} />
  ) : (
    <EmptyState icon={IconBuildings} title={t.none} text={t.noneText} />
  );

  return (
    <>
      <PageHeader title={t.title} description={t.description} />
      <ActionError error={resume.error} />
      <Panel flush>
        <div className="toolbar" role="search">
          <SearchField label={t.search} value={values.idPrefix} onChange={(idPrefix) => set({ idPrefix })} />
        </div>
        <PagedTable label={t.title} query={query} columns={columns} empty={empty} />
      </Panel>
      {suspending && <SuspendDialog workspace={suspending} onClose={() => setSuspending(undefined)} />}
    </>
  );
}

function SuspendDialog({ workspace, onClose }: { workspace: Workspace; onClose: () => void }) {
  const t = useWorkspacesText();
  const action = useMutation({ mutationFn: () => setStatus(workspace.id, 'SUSPENDED') });
  const title = t.suspendTitle(workspace.name);
  return (
    <ConfirmDialog title={title} text={t.suspendText} confirm={t.suspend} action={action} onClose={onClose} />
  );
}

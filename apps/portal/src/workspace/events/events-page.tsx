import { Button, Group, TextInput } from '@mantine/core';
import { IconInbox, IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import { useNavigate } from 'react-router';
import { api } from '../../api/client';
import type { Event } from '../../api/generated/types.gen';
import { usePagedQuery } from '../../api/paged-query';
import type { Column } from '../../components/data-table';
import { PageHeader, Panel } from '../../components/page';
import { PagedTable } from '../../components/paged-table';
import { EmptyState } from '../../components/states';
import { Time } from '../../components/time';
import { eventPath } from '../queries';
import { useWorkspaceText } from '../text';
import { useEventText } from './text';

export function EventsPage() {
  const t = { ...useWorkspaceText(), ...useEventText() };
  const events = usePagedQuery(['events'], (query) => api('GET /events', { query }));
  const columns: Column<Event>[] = [
    { header: t.eventType, cell: ({ type }) => type },
    { header: t.eventId, cell: ({ id }) => <code>{id}</code> },
    { header: t.orderingKey, cell: ({ orderingKey }) => orderingKey && <code>{orderingKey}</code> },
    { header: t.arrived, align: 'right', cell: ({ createdAt }) => <Time value={createdAt} /> },
  ];
  return (
    <>
      <PageHeader title={t.events} description={t.intro} />
      <Panel title={t.whyNot}>
        <LookUp />
      </Panel>
      <Panel flush>
        <PagedTable
          label={t.events}
          query={events}
          columns={columns}
          href={({ id }) => eventPath(id)}
          empty={<EmptyState icon={IconInbox} title={t.none} text={t.noneText} />}
        />
      </Panel>
    </>
  );
}

function LookUp() {
  const t = { ...useWorkspaceText(), ...useEventText() };
  const navigate = useNavigate();
  const [id, setId] = useState('');
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        void navigate(eventPath(id.trim()));
      }}
    >
      <Group gap="xs" align="flex-start" wrap="nowrap" maw={560}>
        <TextInput
          flex={1}
          aria-label={t.eventId}
          placeholder={t.eventId}
          description={t.whyNotText}
          leftSection={<IconSearch size={16} />}
          value={id}
          onChange={({ currentTarget }) => setId(currentTarget.value)}
          required
        />
        <Button type="submit">{t.lookUp}</Button>
      </Group>
    </form>
  );
}

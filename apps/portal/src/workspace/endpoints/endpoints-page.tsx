import { Button, Text } from '@mantine/core';
import { IconPlus, IconWebhook } from '@tabler/icons-react';
import { useNavigate } from 'react-router';
import type { Endpoint } from '../../api/generated/types.gen';
import { DataTable, type Column } from '../../components/data-table';
import { PageHeader, Panel } from '../../components/page';
import { EmptyState, Loaded } from '../../components/states';
import { useFormat } from '../../i18n/format';
import { useCanManage, useSession } from '../../session/session';
import { useEndpoints } from '../queries';
import { useWorkspaceText } from '../text';
import { Health, Subscriptions } from './badges';
import { useEndpointText } from './text';

export function EndpointsPage() {
  const t = { ...useWorkspaceText(), ...useEndpointText() };
  const format = useFormat();
  const navigate = useNavigate();
  const endpoints = useEndpoints();
  const { endpointLimit } = useSession().workspace!;
  const isFull = (endpoints.data?.length ?? 0) >= endpointLimit;
  const add = useCanManage() && (
    <Button
      leftSection={<IconPlus size={16} />}
      disabled={isFull}
      onClick={() => void navigate('/endpoints/new')}
    >
      {t.add}
    </Button>
  );

  const columns: Column<Endpoint>[] = [
    {
      header: 'URL',
      cell: ({ url, description }) => (
        <>
          {url}
          <Text size="xs" c="dimmed" lineClamp={1}>
            {description}
          </Text>
        </>
      ),
    },
    {
      header: t.health,
      cell: (endpoint) => (
        <>
          <Health endpoint={endpoint} />
          {endpoint.failingSince && (
            <Text size="xs" c="dimmed" mt={2}>
              {t.since(format.dayAndHour(endpoint.failingSince))}
            </Text>
          )}
        </>
      ),
    },
    { header: t.listensTo, cell: (endpoint) => <Subscriptions endpoint={endpoint} most={2} /> },
    { header: t.created, align: 'right', cell: ({ createdAt }) => format.day(createdAt) },
  ];

  return (
    <>
      <PageHeader title={t.endpoints} description={t.intro} actions={add} />
      <Panel flush>
        <Loaded query={endpoints}>
          {(rows) =>
            rows.length === 0 ? (
              <EmptyState icon={IconWebhook} title={t.none} text={t.noneText} />
            ) : (
              <>
                <DataTable
                  label={t.endpoints}
                  columns={columns}
                  rows={rows}
                  rowKey={({ id }) => id}
                  href={({ id }) => `/endpoints/${id}`}
                />
                <div className="panel-footer">
                  <Text size="xs" c="dimmed">
                    {t.used(rows.length, endpointLimit)}
                  </Text>
                </div>
              </>
            )
          }
        </Loaded>
      </Panel>
    </>
  );
}

import { lazy } from 'react';
import { Navigate, Route, Routes } from 'react-router';
import { NotFound } from '../components/states';
import { Banner } from '../components/status';
import { useCanManage, useSession } from '../session/session';
import { Layout } from '../shell/layout';
import { CatalogPage } from './catalog/catalog-page';
import { DeliveriesPage } from './deliveries/deliveries-page';
import { DeliveryPage } from './deliveries/delivery-page';
import { EndpointPage } from './endpoints/endpoint-page';
import { EndpointsPage } from './endpoints/endpoints-page';
import { EventPage } from './events/event-page';
import { EventsPage } from './events/events-page';
import { useWorkspaceText } from './text';

const EndpointFormPage = lazy(() => import('./endpoint-form/endpoint-form-page'));

export function WorkspaceApp() {
  const t = useWorkspaceText();
  const workspace = useSession().workspace!;
  const form = useCanManage() ? <EndpointFormPage /> : <Navigate to=".." relative="path" replace />;
  const nav = (['endpoints', 'deliveries', 'events', 'catalog'] as const).map((name) => ({
    to: `/${name}`,
    label: t[name],
  }));
  return (
    <Layout context={workspace.name} nav={nav}>
      {workspace.status === 'SUSPENDED' && (
        <Banner tone="warning" title={t.suspended}>
          {t.suspendedText}
        </Banner>
      )}
      <Routes>
        <Route index element={<Navigate to="/endpoints" replace />} />
        <Route path="endpoints" element={<EndpointsPage />} />
        <Route path="endpoints/new" element={form} />
        <Route path="endpoints/:id" element={<EndpointPage />} />
        <Route path="endpoints/:id/edit" element={form} />
        <Route path="deliveries" element={<DeliveriesPage />} />
        <Route path="deliveries/:id" element={<DeliveryPage />} />
        <Route path="events" element={<EventsPage />} />
        <Route path="events/view" element={<EventPage />} />
        <Route path="catalog" element={<CatalogPage />} />
        <Route path="*" element={<NotFound />} />
      </Routes>
    </Layout>
  );
}

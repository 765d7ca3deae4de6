import './operator.css';
import { Route, Routes } from 'react-router';
import { NotFound } from '../components/states';
import { Layout } from '../shell/layout';
import { OpenWorkspace } from './open-workspace';
import { OverviewPage } from './overview-page';
import { RejectedEventPage } from './rejected-event-page';
import { RejectedEventsPage } from './rejected-events-page';
import { useOverviewText } from './text/overview';
import { useRejectedText } from './text/rejected';
import { useWorkspacesText } from './text/workspaces';
import { WorkspacesPage } from './workspaces-page';
import { WorstEndpointsPage } from './worst-endpoints';

export default function OperatorApp() {
  const t = useOverviewText();
  const nav = [
    { to: '/operator', label: t.title, end: true },
    { to: '/operator/endpoints', label: t.worst.tab },
    { to: '/operator/workspaces', label: useWorkspacesText().title },
    { to: '/operator/rejected', label: useRejectedText().tab },
  ];
  return (
    <Layout context={t.operator} nav={nav}>
      <Routes>
        <Route index element={<OverviewPage />} />
        <Route path="endpoints" element={<WorstEndpointsPage />} />
        <Route path="workspaces" element={<WorkspacesPage />} />
        <Route path="open" element={<OpenWorkspace />} />
        <Route path="rejected" element={<RejectedEventsPage />} />
        <Route path="rejected/:id" element={<RejectedEventPage />} />
        <Route path="*" element={<NotFound />} />
      </Routes>
    </Layout>
  );
}

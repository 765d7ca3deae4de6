import { NotFound } from '../components/states';
import { useSession } from '../session/session';
import { Layout } from '../shell/layout';

export function WorkspaceApp() {
  return (
    <Layout context={useSession().workspace!.name} nav={[{ to: '/endpoints', label: 'Endpoints' }]}>
      <NotFound />
    </Layout>
  );
}

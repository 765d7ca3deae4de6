import { NotFound } from '../components/states';
import { Layout } from '../shell/layout';

export default function OperatorApp() {
  return (
    <Layout context="Operator" nav={[{ to: '/operator', label: 'Overview', end: true }]}>
      <NotFound />
    </Layout>
  );
}

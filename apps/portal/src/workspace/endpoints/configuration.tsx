import type { Endpoint } from '../../api/generated/types.gen';
import { Copyable } from '../../components/copy';
import { Facts, Panel } from '../../components/page';
import { Time } from '../../components/time';
import { useFormText } from '../endpoint-form/text';
import { useWorkspaceText } from '../text';
import { Subscriptions, Tags } from './badges';
import { useEndpointText } from './text';

export function Configuration({ endpoint }: { endpoint: Endpoint }) {
  const t = { ...useWorkspaceText(), ...useEndpointText() };
  const labels = useFormText();
  const headers = Object.keys(endpoint.headers);
  return (
    <Panel title={t.configuration}>
      <Facts
        items={[
          { label: t.id, value: <Copyable value={endpoint.id} /> },
          { label: t.listensTo, value: <Subscriptions endpoint={endpoint} /> },
          { label: labels.filter, value: endpoint.filter && <code>{JSON.stringify(endpoint.filter)}</code> },
          { label: labels.auth, value: labels.authTypes[endpoint.auth?.type ?? 'none'] },
          { label: labels.headers, value: headers.length > 0 && <Tags names={headers} /> },
          { label: labels.maxInFlight, value: endpoint.maxInFlight },
          { label: labels.rateLimit, value: endpoint.rateLimit ?? t.noLimit },
          { label: labels.ordered, value: endpoint.ordered ? t.on : t.off },
          { label: labels.format, value: labels.formats[endpoint.format] },
          { label: labels.signatureProfile, value: endpoint.signatureProfile },
          { label: labels.deliverFrom, value: endpoint.deliverFrom && <Time value={endpoint.deliverFrom} /> },
          { label: t.created, value: <Time value={endpoint.createdAt} /> },
        ]}
      />
    </Panel>
  );
}

import { useParams } from 'react-router';
import { PageHeader } from '../../components/page';
import { Loaded } from '../../components/states';
import { useCanManage } from '../../session/session';
import { DeliveryLog } from '../deliveries/delivery-log';
import { RunningJobs } from '../jobs/running-jobs';
import { useEndpoint } from '../queries';
import { EndpointStats } from '../stats/endpoint-stats';
import { useWorkspaceText } from '../text';
import { Health } from './badges';
import { Configuration } from './configuration';
import { EndpointActions } from './endpoint-actions';
import { HealthBanner } from './health-banner';

export function EndpointPage() {
  const t = useWorkspaceText();
  const id = useParams().id!;
  const canManage = useCanManage();
  return (
    <Loaded key={id} query={useEndpoint(id)}>
      {(endpoint) => (
        <>
          <PageHeader
            back={{ to: '/endpoints', label: t.endpoints }}
            title={endpoint.url}
            status={<Health endpoint={endpoint} />}
            description={endpoint.description}
            actions={canManage && <EndpointActions endpoint={endpoint} />}
          />
          <HealthBanner endpoint={endpoint} />
          <RunningJobs endpointId={id} />
          <EndpointStats endpointId={id} />
          <DeliveryLog endpointId={id} />
          <Configuration endpoint={endpoint} />
        </>
      )}
    </Loaded>
  );
}

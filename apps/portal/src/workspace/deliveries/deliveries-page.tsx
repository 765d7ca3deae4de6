import { PageHeader } from '../../components/page';
import { useWorkspaceText } from '../text';
import { DeliveryLog } from './delivery-log';
import { useDeliveryText } from './text';

export function DeliveriesPage() {
  return (
    <>
      <PageHeader title={useWorkspaceText().deliveries} description={useDeliveryText().intro} />
      <DeliveryLog />
    </>
  );
}

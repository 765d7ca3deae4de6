import type { Attempt, Delivery } from '../../api/generated/types.gen';
import { Status } from '../../components/status';
import { useDeliveryText } from './text';

const tones = {
  PENDING: 'neutral',
  SENDING: 'info',
  RETRYING: 'warning',
  SUCCEEDED: 'good',
  FAILED: 'bad',
  CANCELLED: 'neutral',
} as const;

export function DeliveryStatus({ delivery: { status, waitingFor } }: { delivery: Delivery }) {
  const t = useDeliveryText();
  return <Status tone={tones[status]}>{waitingFor ? t.inLine : t.statuses[status]}</Status>;
}

/** A failure in a line. The API's own words, which are English, add what the code does not say. */
export function useFailureText() {
  const { errors } = useDeliveryText();
  return ({ errorCode, errorMessage, responseStatus }: Attempt | Delivery) => {
    if (!errorCode) return errorMessage;
    return errorCode === 'HTTP_STATUS' ? `HTTP ${responseStatus}` : `${errors[errorCode]}: ${errorMessage}`;
  };
}

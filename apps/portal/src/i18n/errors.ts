import { ApiError } from '../api/client';
import type { Problem } from '../api/generated/types.gen';
import { useCommonText } from './common';
import { defineText } from './locale';

/** The API speaks English. These are the refusals that a reader can run into, and that name no field. */
const useRefusals = defineText<Partial<Record<Problem['code'], string>>>(
  {},
  {
    'pt-BR': {
      API_KEY_SCOPE_REQUIRED: 'Sua sessão não permite esta ação.',
      INTERNAL_ERROR: 'Ocorreu um erro no servidor.',
      JOB_LIMIT_REACHED: 'Há tarefas demais em andamento. Aguarde uma delas terminar.',
      PAYLOAD_TOO_LARGE: 'Os dados enviados são grandes demais.',
      RATE_LIMITED: 'Muitas requisições. Tente novamente em instantes.',
      REJECTED_EVENT_BODY_EXPIRED: 'O corpo deste registro expirou.',
      SERVICE_UNAVAILABLE: 'O serviço está indisponível. Tente novamente em instantes.',
      WEBHOOK_DELIVERY_BODY_EXPIRED: 'O corpo desta entrega expirou.',
      WEBHOOK_DELIVERY_IN_PROGRESS: 'Esta entrega ainda está em andamento.',
      WEBHOOK_DELIVERY_IS_TEST: 'Uma entrega de teste não pode ser reenviada.',
      WEBHOOK_ENDPOINT_LIMIT_REACHED: 'O limite de endpoints foi atingido.',
      WEBHOOK_ENDPOINT_NOT_ACTIVE: 'O endpoint não está ativo.',
      WEBHOOK_ENDPOINT_NOT_FOUND: 'O endpoint não existe mais.',
      WEBHOOK_RESEND_LIMIT_REACHED: 'Esta entrega atingiu o limite de reenvios.',
    },
  },
);

export function useErrorText() {
  const { unreachable } = useCommonText();
  const refusals = useRefusals();
  return (error: Error): string => {
    if (!(error instanceof ApiError)) return error.message;
    return error.problem ? (refusals[error.problem.code] ?? error.problem.detail) : unreachable;
  };
}

import type { locales } from '#database/entities/workspace.entity.js';
import type { AlertKind } from '#domain/policy.js';

export type Locale = (typeof locales)[number];

interface Particulars {
  workspace: string;
  deliveries: number;
}

interface Story {
  headline: string;
  whatHappened: string;
  whatToDo: string;
}

interface Wording {
  stories: Record<AlertKind, (particulars: Particulars) => Story>;
  labels: Record<'workspace' | 'url' | 'endpointId' | 'failingSince' | 'lastError', string>;
  linkText: string;
  footer: string;
}

const en: Wording = {
  stories: {
    failing: ({ workspace }) => ({
      headline: 'A webhook endpoint is failing',
      whatHappened: `Webhooks for ${workspace} are not getting through to the endpoint below. Failed deliveries are retried for as long as its retry policy allows.`,
      whatToDo:
        'Check that the endpoint is reachable and answers promptly with a 2xx status. If it has already recovered, there is nothing to do.',
    }),
    exhausted: ({ workspace, deliveries }) =>
      deliveries === 1
        ? {
            headline: '1 webhook delivery ran out of attempts',
            whatHappened: `A webhook for ${workspace} could not be delivered to the endpoint below, and will not be retried automatically.`,
            whatToDo: 'Once the endpoint works again, find the delivery in the log and resend it:',
          }
        : {
            headline: `${deliveries.toLocaleString('en')} webhook deliveries ran out of attempts`,
            whatHappened: `Webhooks for ${workspace} could not be delivered to the endpoint below, and will not be retried automatically.`,
            whatToDo: 'Once the endpoint works again, find the deliveries in the log and resend each one:',
          },
    disabled: ({ workspace }) => ({
      headline: 'A webhook endpoint was disabled',
      whatHappened: `The endpoint below was disabled because webhooks for ${workspace} were failing there. Its unfinished deliveries were cancelled, and new events are not sent to it.`,
      whatToDo:
        'Once the endpoint works, enable it again in your webhook settings or through the API. To get what it missed, choose to catch up (catchUp) as you do:',
    }),
  },
  labels: {
    workspace: 'Workspace',
    url: 'URL',
    endpointId: 'Endpoint ID',
    failingSince: 'Failing since',
    lastError: 'Last error',
  },
  linkText: 'See this endpoint and its deliveries',
  footer: 'You are receiving this automatic message as an owner or admin of this workspace.',
};

const ptBR: Wording = {
  stories: {
    failing: ({ workspace }) => ({
      headline: 'Um endpoint de webhook está falhando',
      whatHappened: `Os webhooks de ${workspace} não estão chegando ao endpoint abaixo. As entregas que falharam são repetidas enquanto a política de tentativas permitir.`,
      whatToDo:
        'Verifique se o endpoint está acessível e responde rapidamente com um status 2xx. Se ele já voltou a funcionar, não é preciso fazer nada.',
    }),
    exhausted: ({ workspace, deliveries }) =>
      deliveries === 1
        ? {
            headline: '1 entrega de webhook esgotou as tentativas',
            whatHappened: `Não foi possível entregar um webhook de ${workspace} ao endpoint abaixo, e não haverá novas tentativas automáticas.`,
            whatToDo: 'Quando o endpoint voltar a funcionar, localize a entrega no histórico e reenvie-a:',
          }
        : {
            headline: `${deliveries.toLocaleString('pt-BR')} entregas de webhook esgotaram as tentativas`,
            whatHappened: `Não foi possível entregar webhooks de ${workspace} ao endpoint abaixo, e não haverá novas tentativas automáticas.`,
            whatToDo:
              'Quando o endpoint voltar a funcionar, localize as entregas no histórico e reenvie cada uma:',
          },
    disabled: ({ workspace }) => ({
      headline: 'Um endpoint de webhook foi desativado',
      whatHappened: `O endpoint abaixo foi desativado porque os webhooks de ${workspace} estavam falhando. As entregas pendentes foram canceladas, e novos eventos não são enviados a ele.`,
      whatToDo:
        'Quando o endpoint voltar a funcionar, reative-o nas configurações de webhooks ou pela API. Para receber o que deixou de ser entregue, peça a recuperação (catchUp) ao reativar:',
    }),
  },
  labels: {
    workspace: 'Workspace',
    url: 'URL',
    endpointId: 'ID do endpoint',
    failingSince: 'Falhando desde',
    lastError: 'Último erro',
  },
  linkText: 'Ver este endpoint e suas entregas',
  footer:
    'Você está recebendo esta mensagem automática porque é responsável por este workspace ou o administra.',
};

export const wordings: Record<Locale, Wording> = { en, 'pt-BR': ptBR };

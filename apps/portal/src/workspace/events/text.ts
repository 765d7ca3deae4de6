import { defineText } from '../../i18n/locale';

export const useEventText = defineText(
  {
    intro: 'Everything that was published for you, whether or not an endpoint took it.',
    whyNot: 'Why did I not get this event?',
    whyNotText: 'Give its ID to see what happened at each of your endpoints.',
    lookUp: 'Look up',
    occurred: 'Occurred',
    arrived: 'Arrived',
    none: 'No events yet',
    noneText: 'Events show here as soon as your provider publishes them.',
    unknown: 'No event has this ID',
    unknownText:
      'It was not published for this workspace, or it is older than the log. Check the ID, then ask your provider.',
    outcomes: 'What each endpoint got',
    explanation: 'Explanation',
    notSent: 'Not sent',
    noEndpoints: 'You have no endpoint that could have received it.',
    data: 'Data',
    asPublished: 'As published',
    reasons: {
      BEFORE_DELIVER_FROM: 'The event occurred before the time from which the endpoint takes events.',
      ENDPOINT_CREATED_LATER: 'The endpoint was created after this event arrived.',
      ENDPOINT_DISABLED: 'The endpoint was disabled when this event arrived.',
      FILTERED_OUT: 'The event’s data did not match the endpoint’s filter.',
      TYPE_NOT_SUBSCRIBED: 'The endpoint did not listen to this type when the event arrived.',
    },
  },
  {
    'pt-BR': {
      intro: 'Tudo o que foi publicado para você, tenha ou não ido a um endpoint.',
      whyNot: 'Por que não recebi este evento?',
      whyNotText: 'Informe o ID para ver o que aconteceu em cada um dos seus endpoints.',
      lookUp: 'Consultar',
      occurred: 'Ocorrência',
      arrived: 'Chegada',
      none: 'Nenhum evento ainda',
      noneText: 'Os eventos aparecem aqui assim que seu provedor os publica.',
      unknown: 'Nenhum evento tem este ID',
      unknownText:
        'Ele não foi publicado para este workspace ou é mais antigo que o histórico. Confira o ID e consulte seu provedor.',
      outcomes: 'O que cada endpoint recebeu',
      explanation: 'Explicação',
      notSent: 'Não enviado',
      noEndpoints: 'Você não tem nenhum endpoint que pudesse recebê-lo.',
      data: 'Dados',
      asPublished: 'Como publicado',
      reasons: {
        BEFORE_DELIVER_FROM: 'O evento ocorreu antes do horário a partir do qual o endpoint recebe eventos.',
        ENDPOINT_CREATED_LATER: 'O endpoint foi criado depois que este evento chegou.',
        ENDPOINT_DISABLED: 'O endpoint estava desativado quando este evento chegou.',
        FILTERED_OUT: 'Os dados do evento não atendiam ao filtro do endpoint.',
        TYPE_NOT_SUBSCRIBED: 'O endpoint não recebia este tipo quando o evento chegou.',
      },
    },
  },
);

import { defineText } from '../i18n/locale';

export const useWorkspaceText = defineText(
  {
    endpoints: 'Endpoints',
    deliveries: 'Deliveries',
    events: 'Events',
    catalog: 'Catalog',
    endpoint: 'Endpoint',
    deletedEndpoint: 'Deleted endpoint',
    eventType: 'Event type',
    eventId: 'Event ID',
    orderingKey: 'Ordering key',
    status: 'Status',
    created: 'Created',
    bodyExpired: 'The body has expired',
    bodyExpiredText:
      'Bodies are erased a set time after their event arrives. The record stays, but it can no longer be sent.',
    suspended: 'This workspace is suspended',
    suspendedText: 'Deliveries wait, and go out when your provider resumes it.',
  },
  {
    'pt-BR': {
      endpoints: 'Endpoints',
      deliveries: 'Entregas',
      events: 'Eventos',
      catalog: 'Catálogo',
      endpoint: 'Endpoint',
      deletedEndpoint: 'Endpoint excluído',
      eventType: 'Tipo de evento',
      eventId: 'ID do evento',
      orderingKey: 'Chave de ordenação',
      status: 'Status',
      created: 'Criação',
      bodyExpired: 'O corpo expirou',
      bodyExpiredText:
        'Os corpos são apagados algum tempo após a chegada do evento. O registro permanece, mas não pode mais ser enviado.',
      suspended: 'Este workspace está suspenso',
      suspendedText: 'As entregas aguardam e serão enviadas quando seu provedor o reativar.',
    },
  },
);

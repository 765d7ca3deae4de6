import { defineText } from '../../i18n/locale';

export const useCatalogText = defineText(
  {
    title: 'Event catalog',
    intro: 'The types of event that you can receive, each with an example of its data.',
    search: 'Search event types',
    none: 'The catalog is empty',
    noneText: 'Your provider has not defined any event types yet.',
    noMatch: 'No event type matches',
    example: 'Example',
    schema: 'JSON Schema',
  },
  {
    'pt-BR': {
      title: 'Catálogo de eventos',
      intro: 'Os tipos de evento que você pode receber, cada um com um exemplo dos dados.',
      search: 'Buscar tipos de evento',
      none: 'O catálogo está vazio',
      noneText: 'Seu provedor ainda não definiu nenhum tipo de evento.',
      noMatch: 'Nenhum tipo de evento encontrado',
      example: 'Exemplo',
      schema: 'JSON Schema',
    },
  },
);

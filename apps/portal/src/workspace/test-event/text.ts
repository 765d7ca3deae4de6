import { defineText } from '../../i18n/locale';

export const useTestText = defineText(
  {
    title: 'Send test event',
    text: 'Sends the type’s example once, signed and marked as a test. It does not affect the endpoint’s health.',
    confirmRaw: 'I understand that the receiver may take this raw body for a real event',
    send: 'Send',
    waiting: 'Waiting for your endpoint to answer…',
    succeeded: 'The test was delivered',
    failed: 'The test failed',
    view: 'View delivery',
  },
  {
    'pt-BR': {
      title: 'Enviar evento de teste',
      text: 'Envia o exemplo do tipo uma vez, assinado e marcado como teste. Não afeta a saúde do endpoint.',
      confirmRaw: 'Entendo que o receptor pode tratar este corpo bruto como um evento real',
      send: 'Enviar',
      waiting: 'Aguardando a resposta do seu endpoint…',
      succeeded: 'O teste foi entregue',
      failed: 'O teste falhou',
      view: 'Ver entrega',
    },
  },
);

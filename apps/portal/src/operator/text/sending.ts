import { defineText } from '../../i18n/locale';

export const useSendingText = defineText(
  {
    pause: 'Pause sending',
    question: 'Pause all sending?',
    effect:
      'No workspace gets webhooks. Events are still stored, and deliveries wait without spending attempts.',
    confirm: 'Pause',
    paused: 'All sending is paused',
    pausedAt: 'Paused:',
    resume: 'Resume sending',
  },
  {
    'pt-BR': {
      pause: 'Pausar envios',
      question: 'Pausar todos os envios?',
      effect:
        'Nenhum workspace recebe webhooks. Os eventos continuam sendo armazenados, e as entregas aguardam sem gastar tentativas.',
      confirm: 'Pausar',
      paused: 'Todos os envios estão pausados',
      pausedAt: 'Início da pausa:',
      resume: 'Retomar envios',
    },
  },
);

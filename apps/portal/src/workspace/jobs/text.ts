import { defineText } from '../../i18n/locale';

export const useJobText = defineText(
  {
    kinds: {
      catchUp: {
        title: 'Catch up on missed events',
        text: 'Sends what failed, and the events that came while the endpoint was disabled.',
        start: 'Catch up',
      },
      recover: {
        title: 'Recover failed deliveries',
        text: 'Resends what failed or was cancelled, and brings waiting retries forward.',
        start: 'Recover',
      },
      replay: {
        title: 'Replay events',
        text: 'Sends stored events that never became a delivery to this endpoint, if its types and filter now take them.',
        start: 'Replay',
      },
    },
    reactivated: 'The endpoint is active again, and gets new events.',
    keepsOrder: 'New events will wait behind the missed ones, to keep their order.',
    enableOnly: 'Reactivate only',
    enableAndCatchUp: 'Reactivate and catch up',
    notNow: 'Not now',
    since: 'From',
    until: 'Until',
    untilHint: 'Empty means now.',
    counting: 'Counting…',
    nothing: 'There is nothing to send.',
    counts: {
      recovered: 'Failed deliveries',
      replayed: 'Missed events',
      broughtForward: 'Waiting retries',
      skippedBodyExpired: 'Skipped: body expired',
      skippedLimitReached: 'Skipped: resend limit reached',
    },
    statuses: {
      RUNNING: 'Queueing…',
      SUCCEEDED: 'Everything is queued. The log shows each outcome.',
      CANCELLED: 'Stopped. What was already queued is still sent.',
      FAILED: 'This could not be finished.',
    },
    progress: 'Progress',
    stop: 'Stop',
  },
  {
    'pt-BR': {
      kinds: {
        catchUp: {
          title: 'Enviar eventos perdidos',
          text: 'Envia o que falhou e os eventos que chegaram enquanto o endpoint estava desativado.',
          start: 'Enviar perdidos',
        },
        recover: {
          title: 'Recuperar entregas com falha',
          text: 'Reenvia o que falhou ou foi cancelado e antecipa as tentativas em espera.',
          start: 'Recuperar',
        },
        replay: {
          title: 'Reprocessar eventos',
          text: 'Envia eventos armazenados que nunca viraram entrega para este endpoint, se os tipos e o filtro atuais os aceitam.',
          start: 'Reprocessar',
        },
      },
      reactivated: 'O endpoint está ativo de novo e recebe novos eventos.',
      keepsOrder: 'Os novos eventos aguardarão os perdidos, para manter a ordem.',
      enableOnly: 'Apenas reativar',
      enableAndCatchUp: 'Reativar e enviar',
      notNow: 'Agora não',
      since: 'De',
      until: 'Até',
      untilHint: 'Vazio significa agora.',
      counting: 'Contando…',
      nothing: 'Não há nada a enviar.',
      counts: {
        recovered: 'Entregas com falha',
        replayed: 'Eventos perdidos',
        broughtForward: 'Tentativas em espera',
        skippedBodyExpired: 'Ignorados: corpo expirado',
        skippedLimitReached: 'Ignorados: limite de reenvios',
      },
      statuses: {
        RUNNING: 'Enfileirando…',
        SUCCEEDED: 'Tudo foi enfileirado. O histórico mostra cada resultado.',
        CANCELLED: 'Interrompido. O que já estava na fila ainda será enviado.',
        FAILED: 'Não foi possível concluir.',
      },
      progress: 'Progresso',
      stop: 'Interromper',
    },
  },
);

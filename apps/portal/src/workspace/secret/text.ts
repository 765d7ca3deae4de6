import { defineText } from '../../i18n/locale';

export const useSecretText = defineText(
  {
    title: 'Signing secret',
    once: 'Copy it now: it is shown only this once',
    use: 'Verify each webhook with it, using any Standard Webhooks library.',
    saved: 'I have saved it',
    rotate: 'Rotate secret',
    rotateText:
      'While both secrets last, each webhook is signed with both, so you can switch without missing any.',
    overlap: 'The old secret ends',
    overlaps: { '0s': 'At once', '1h': 'In 1 hour', '24h': 'In 24 hours', '7d': 'In 7 days' },
  },
  {
    'pt-BR': {
      title: 'Segredo de assinatura',
      once: 'Copie agora: ele é exibido só desta vez',
      use: 'Use-o para verificar cada webhook, com qualquer biblioteca Standard Webhooks.',
      saved: 'Já guardei',
      rotate: 'Trocar segredo',
      rotateText:
        'Enquanto os dois segredos valem, cada webhook é assinado com ambos, e você troca sem perder nenhum.',
      overlap: 'O segredo antigo expira',
      overlaps: { '0s': 'Imediatamente', '1h': 'Em 1 hora', '24h': 'Em 24 horas', '7d': 'Em 7 dias' },
    },
  },
);

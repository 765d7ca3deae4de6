import type { ClaimedAlert } from '#database/statements/alert-queue.js';
import { asHtml, asText, type Letter } from './layout.js';
import { wordings, type Locale } from './wording.js';

export type AlertFacts = Pick<
  ClaimedAlert,
  'kind' | 'locale' | 'workspaceName' | 'endpointId' | 'url' | 'failingSince' | 'lastError' | 'deliveries'
>;

export interface Content {
  subject: string;
  text: string;
  html: string;
}

/** Outside text must not start a line of its own, or reverse the one that it is on. */
const oneLine = (text: string) => text.replace(/[\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu, ' ').trim();

function inUtc(time: Date, locale: Locale): string {
  return `${time.toLocaleString(locale, { dateStyle: 'long', timeStyle: 'short', hourCycle: 'h23', timeZone: 'UTC' })} UTC`;
}

export function compose(alert: AlertFacts): Content {
  const language = alert.locale in wordings ? (alert.locale as Locale) : 'en';
  const { stories, labels, footer } = wordings[language];
  const workspace = oneLine(alert.workspaceName);
  const apiCalls = {
    failing: undefined,
    exhausted: 'POST /api/v1/deliveries/{id}/resend',
    disabled: `POST /api/v1/endpoints/${alert.endpointId}/enable`,
  };
  const letter: Letter = {
    language,
    ...stories[alert.kind]({ workspace, deliveries: alert.deliveries }),
    facts: [
      [labels.workspace, workspace],
      [labels.url, oneLine(alert.url)],
      [labels.endpointId, alert.endpointId],
      [labels.failingSince, inUtc(alert.failingSince, language)],
      [labels.lastError, oneLine(alert.lastError)],
    ],
    apiCall: apiCalls[alert.kind],
    footer,
  };
  const host = URL.canParse(alert.url) ? `: ${new URL(alert.url).host}` : '';
  // Mail clients would decode a name such as =?UTF-8?Q?=0A?= in a subject.
  const subject = `[${workspace}] ${letter.headline}${host}`.replaceAll('=?', '= ?');
  return { subject, text: asText(letter), html: asHtml(letter) };
}

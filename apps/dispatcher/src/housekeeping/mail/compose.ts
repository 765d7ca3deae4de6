import type { ClaimedAlert } from '#database/statements/alert-queue.js';
import { fillAlertUrl } from '#runtime/portal-settings.js';
import { asHtml, asText, type Letter } from './layout.js';
import { wordings, type Locale } from './wording.js';

export type AlertFacts = Pick<
  ClaimedAlert,
  | 'kind'
  | 'locale'
  | 'workspaceId'
  | 'workspaceName'
  | 'endpointId'
  | 'url'
  | 'failingSince'
  | 'lastError'
  | 'deliveries'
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

/** A mail outlives any session and gets forwarded, so it links to the operator's page, which asks who is there. */
export function compose(alert: AlertFacts, urlTemplate?: string): Content {
  const language = alert.locale in wordings ? (alert.locale as Locale) : 'en';
  const { stories, labels, linkText, footer } = wordings[language];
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
    link: urlTemplate ? { text: linkText, url: fillAlertUrl(urlTemplate, alert) } : undefined,
    footer,
  };
  const url = URL.parse(alert.url);
  const host = url ? `: ${url.host}` : '';
  // Mail clients would decode a name such as =?UTF-8?Q?=0A?= in a subject.
  const subject = `[${workspace}] ${letter.headline}${host}`.replaceAll('=?', '= ?');
  return { subject, text: asText(letter), html: asHtml(letter) };
}

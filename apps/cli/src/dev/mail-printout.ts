import type { CaughtMail } from '#local-stack/mail-catcher.js';
import { printable } from '../printable.js';

/** The margin keeps a mail's text from passing for a line of `dev` itself. */
export function mailPrintout({ to, subject, text }: CaughtMail): string {
  const body = text
    .trimEnd()
    .split(/\r?\n/)
    .map((line) => `  | ${line}`.trimEnd());
  return [`Mail to ${to.join(', ')}: ${subject}`, ...body].map(printable).join('\n');
}

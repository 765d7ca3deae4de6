import { describeError } from '#runtime/log.js';
import type { Settings } from '#runtime/settings.js';
import { Smtp } from '../../../dispatcher/src/housekeeping/mail/smtp.js';
import { fault, ok, warning, type Finding } from './finding.js';

const TIMEOUT_MS = 15_000;

/** Connects and logs in. It sends no mail. */
export async function checkSmtp({ SMTP_URL, HOOKRAIL_MAIL_FROM }: Settings): Promise<Finding[]> {
  if (!SMTP_URL) return [warning('smtp', 'SMTP_URL is not set, so no alerts are mailed')];
  try {
    const smtp = await Smtp.load(SMTP_URL, HOOKRAIL_MAIL_FROM);
    await smtp.verify(AbortSignal.timeout(TIMEOUT_MS)).finally(() => smtp.close());
    return [ok('smtp', 'Connected')];
  } catch (error) {
    const { code, message } = describeError(error);
    // The server's own words may quote the login.
    if (code === 'EAUTH') {
      return [
        fault('smtp', 'The SMTP server refused the login', 'Correct the user or password in SMTP_URL.'),
      ];
    }
    const fix = 'Check the host and port in SMTP_URL, and its scheme: smtps for port 465, otherwise smtp.';
    return [fault('smtp', `The SMTP server is unreachable: ${message}`, fix)];
  }
}

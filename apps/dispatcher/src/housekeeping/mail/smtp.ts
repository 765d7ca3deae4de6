import type { NodemailerError, Transporter } from 'nodemailer';
import type { MailSender } from '#runtime/mail-settings.js';
import type { Content } from './compose.js';
import { smtpOptions } from './smtp-options.js';

const CLOSING_DOWN = 421;
const LOGIN_REQUIRED = 530;
/** Servers use these 5xx answers for what may pass: too many recipients, a full mailbox, no right to relay. */
const MAY_PASS = /^(552|5\d\d[ -]5\.7\.)/;

export interface Mail extends Content {
  id: string;
  to: string[];
}

export interface Refusal {
  error: unknown;
  isFinal: boolean;
}

export type SendResult =
  /** The server answered for each recipient, and took the mail for those whom it did not refuse. */
  | { kind: 'answered'; refusals: (Refusal & { recipient: string })[] }
  | ({ kind: 'refused' } & Refusal)
  | { kind: 'outage'; error: unknown };

/** nodemailer refuses a malformed address itself, without asking the server. */
const isMalformed = ({ code, response }: NodemailerError) => code === 'EENVELOPE' && !response;

const isFinal = (error: NodemailerError) =>
  isMalformed(error) || (error.permanent === true && !MAY_PASS.test(error.response ?? ''));

const answered = (errors: NodemailerError[] = []): SendResult => ({
  kind: 'answered',
  refusals: errors.map((error) => ({ error, isFinal: isFinal(error), recipient: error.recipient ?? '' })),
});

/** The operator's mail server. */
export class Smtp {
  private constructor(
    private readonly transport: Transporter,
    private readonly from: MailSender,
  ) {}

  /** nodemailer is loaded here, so that a process with no mail to handle does without it. */
  static async load(url: string, from: MailSender): Promise<Smtp> {
    const { createTransport } = await import('nodemailer');
    return new Smtp(createTransport(smtpOptions(url)), from);
  }

  /** Connects and logs in, or throws. */
  async verify(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    await new Promise((resolve, reject) => {
      const abort = () => reject(signal.reason);
      signal.addEventListener('abort', abort);
      void this.transport
        .verify()
        .then(resolve, reject)
        .finally(() => signal.removeEventListener('abort', abort));
    });
  }

  async send({ id, to, ...content }: Mail, signal: AbortSignal): Promise<SendResult> {
    try {
      const { rejectedErrors } = await this.transport.sendMail({
        ...content,
        from: this.from,
        to: to.map((address) => ({ name: '', address })),
        messageId: `<${id}@${this.from.address.split('@')[1]}>`,
        headers: { 'Auto-Submitted': 'auto-generated', 'X-Auto-Response-Suppress': 'All' },
        signal,
      });
      return answered(rejectedErrors);
    } catch (error) {
      return this.explain(error as NodemailerError, signal);
    }
  }

  close(): void {
    this.transport.close();
  }

  private async explain(error: NodemailerError, signal: AbortSignal): Promise<SendResult> {
    const { code, command, responseCode, rejectedErrors } = error;
    const concernsAllMail =
      code === 'EAUTH' ||
      command === 'MAIL FROM' ||
      responseCode === CLOSING_DOWN ||
      responseCode === LOGIN_REQUIRED;
    if (concernsAllMail) return { kind: 'outage', error };
    if (command === 'RCPT TO' && rejectedErrors) return answered(rejectedErrors);
    if (command === 'DATA' || isMalformed(error)) return { kind: 'refused', error, isFinal: isFinal(error) };
    // A hang-up or a silence does not say whether the server or this one mail is at fault.
    return this.verify(signal).then(
      () => ({ kind: 'refused', error, isFinal: false }),
      () => ({ kind: 'outage', error }),
    );
  }
}

import { once } from 'node:events';
import { simpleParser } from 'mailparser';
import { SMTPServer, type SMTPServerOptions } from 'smtp-server';
import { LOOPBACK } from './ports.js';

export interface CaughtMail {
  from: string;
  /** The recipients that the server accepted, which the `To` header need not match. */
  to: string[];
  subject: string;
  text: string;
  html: string;
  /** As they were sent, by their names in lower case. */
  headers: Record<string, string>;
}

export interface MailCatcherOptions extends Pick<SMTPServerOptions, 'onAuth' | 'onRcptTo'> {
  port: number;
  /** The sender gets its answer once this has returned, and a refusal if it throws. */
  onMail: (mail: CaughtMail) => Promise<void> | void;
}

export interface MailCatcher {
  url: string;
  stop(): Promise<void>;
}

/** A real SMTP server on loopback that passes no mail on. It asks for a password only if given `onAuth`. */
export async function startMailCatcher({ port, onMail, ...hooks }: MailCatcherOptions): Promise<MailCatcher> {
  const server = new SMTPServer({
    ...hooks,
    authOptional: !hooks.onAuth,
    // No client would trust its built-in certificate.
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 1,
    onData(stream, { envelope }, answer) {
      const to = envelope.rcptTo.map(({ address }) => address);
      parse(stream, to)
        .then(onMail)
        .then(() => answer(), answer);
    },
  });
  // A client that hangs up is reported as an error of the server.
  server.on('error', () => {});
  await once(server.listen(port, LOOPBACK), 'listening');
  return {
    url: `smtp://${LOOPBACK}:${port}`,
    stop: () => new Promise((resolve) => server.close(resolve)),
  };
}

async function parse(stream: Parameters<typeof simpleParser>[0], to: string[]): Promise<CaughtMail> {
  const { from, subject, text, html, headerLines } = await simpleParser(stream, { skipTextToHtml: true });
  return {
    from: from?.text ?? '',
    to,
    subject: subject ?? '',
    text: text ?? '',
    html: html || '',
    headers: Object.fromEntries(headerLines.map(({ key, line }) => [key, line.slice(key.length + 1).trim()])),
  };
}

import { startMailCatcher, type CaughtMail, type MailCatcher } from '#local-stack/mail-catcher.js';
import { freePort, LOOPBACK } from '#local-stack/ports.js';
import { until } from './until.js';

const refusal = (responseCode: number) => Object.assign(new Error('Refused'), { responseCode });

/** A loopback SMTP server that keeps what it gets. With a `password`, it takes mail only after a login. */
export async function startMailbox({ password }: { password?: string } = {}) {
  const port = await freePort();
  const mails: CaughtMail[] = [];
  let catcher: MailCatcher | undefined;

  const mailbox = {
    url: `smtp://${LOOPBACK}:${port}`,
    mails,
    password,
    /** The SMTP code with which each of these addresses is refused. */
    refusals: new Map<string, number>(),
    /** Every address that a sender has named, refused or not. */
    asked: [] as string[],
    /** Runs before a mail is accepted. It may keep the sender waiting, or return a code to refuse with. */
    inspect: (_mail: CaughtMail): Promise<number | void> | number | void => {},

    /** The mails so far, once there are at least `count`. */
    async waitForCount(count: number, withinMs?: number) {
      await until(`${count} mails`, () => mails.length >= count, withinMs);
      return mails;
    },

    /** Listens again, on the same port. */
    async start() {
      catcher ??= await startMailCatcher({
        port,
        async onMail(mail) {
          const code = await mailbox.inspect(mail);
          if (code) throw refusal(code);
          mails.push(mail);
        },
        onRcptTo({ address }, _, answer) {
          mailbox.asked.push(address);
          const code = mailbox.refusals.get(address);
          answer(code ? refusal(code) : undefined);
        },
        ...(password && {
          onAuth: (login, _, answer) =>
            login.password === mailbox.password
              ? answer(null, { user: login.username })
              : answer(refusal(535)),
        }),
      });
    },

    async stop() {
      await catcher?.stop();
      catcher = undefined;
    },

    [Symbol.asyncDispose]: (): Promise<void> => mailbox.stop(),
  };
  await mailbox.start();
  return mailbox;
}

export type Mailbox = Awaited<ReturnType<typeof startMailbox>>;

import { z } from 'zod';

export const DEFAULT_MAIL_SENDER = 'Hookrail <hookrail@localhost>';

const NAME_AND_ADDRESS = /^([^<>\p{Cc}]*)<(.*)>$/u;

/** A path or a fragment is most likely the rest of a password that was not encoded. */
function namesOnlyAServer(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { hostname, pathname, hash, search } = new URL(text);
  return hostname !== '' && pathname.length <= 1 && hash === '' && !search.includes('@');
}

export const smtpUrlSchema = z
  .string()
  .regex(/^smtps?:\/\//i, 'must be a URL such as smtp://user:password@host:587 or smtps://host:465')
  .refine(namesOnlyAServer, 'must be a valid URL; percent-encode special characters in the password');

export const mailSenderSchema = z
  .string()
  .transform((text) => {
    const [, name = '', address = text] = NAME_AND_ADDRESS.exec(text) ?? [];
    return { name: name.trim().replace(/^"(.*)"$/, '$1'), address: address.trim() };
  })
  .refine(({ address }) => z.regexes.html5Email.test(address), 'must be an address, or Name <address>');

export type MailSender = z.output<typeof mailSenderSchema>;

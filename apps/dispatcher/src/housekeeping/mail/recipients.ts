import type { ClaimedAlert } from '#database/statements/alert-queue.js';

const ALERTED_ROLES = ['OWNER', 'ADMIN'];

/** nodemailer reports an address as it sent it, which may be quoted or in another case. */
const mailboxOf = (address: string) => address.replaceAll('"', '').toLowerCase();

/** The owners and admins who have yet to get this alert, each once. */
export function recipientsOf({ members, untold }: Pick<ClaimedAlert, 'members' | 'untold'>): string[] {
  const wanted = untold && new Set(untold.map(mailboxOf));
  const addresses = new Map<string, string>();
  for (const { email, role } of members) {
    const mailbox = mailboxOf(email);
    if (ALERTED_ROLES.includes(role) && !addresses.has(mailbox) && (wanted?.has(mailbox) ?? true))
      addresses.set(mailbox, email);
  }
  return [...addresses.values()];
}

import { printable } from '../printable.js';
import type { ReceivedWebhook } from './receiver.js';

const TYPE_COLUMN = 16;

export function webhookLine({
  id = '-',
  type = '-',
  attempt = '-',
  verdict,
  status,
}: ReceivedWebhook): string {
  const time = new Date().toTimeString().slice(0, 8);
  const outcome =
    verdict.kind === 'refused'
      ? `REFUSED (${verdict.why})`
      : { verified: 'verified', unchecked: 'signature not checked' }[verdict.kind];
  return printable(
    [time, id, type.padEnd(TYPE_COLUMN), `attempt ${attempt}`, outcome, `answered ${status}`].join('  '),
  );
}

/** Every line is indented, so that none can pass for a webhook's own. */
export function bodyLines(body: Buffer): string {
  const lines = body.toString().split(/\r?\n/);
  return lines.map((line) => `  ${printable(line.replaceAll('\t', '  '))}`).join('\n');
}

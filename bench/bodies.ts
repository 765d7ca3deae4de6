/** The `data` of events, each without its opening brace, where the load puts the event's number. */
import { randomBytes, randomInt } from 'node:crypto';
import { createRequire } from 'node:module';
import { MAX_EVENT_BYTES } from '#domain/event.js';

const opened = (value: object) => JSON.stringify(value).slice(1);

/** Random text keeps compression honest. */
const payment = (lines: number) =>
  opened({
    payment: `pay_${randomBytes(10).toString('hex')}`,
    total: { cents: randomInt(1_000_000), currency: 'EUR' },
    lines: Array.from({ length: lines }, (_, position) => ({
      position,
      article: randomBytes(8).toString('hex'),
      title: randomBytes(27).toString('base64url'),
      units: randomInt(1, 5),
      cents: randomInt(10_000),
    })),
  });

const LINE_BYTES = 117;

/** About 1 KiB each. */
export const payments = Array.from({ length: 500 }, () => payment(8));

/** About 100 B each. */
export const tinyPayments = () => Array.from({ length: 500 }, () => payment(0));

/** Just under the limit of 1 MiB. */
export const hugePayments = () =>
  Array.from({ length: 8 }, () => payment(Math.floor((MAX_EVENT_BYTES - 1000) / LINE_BYTES)));

/** Those of GitHub's published examples that have 15 to 30 kB. */
export function githubPayloads(): string[] {
  const webhooks: { examples: object[] }[] = createRequire(import.meta.url)('@octokit/webhooks-examples');
  return webhooks
    .flatMap(({ examples }) => examples.map(opened))
    .filter(({ length }) => length > 15_000 && length < 30_000);
}

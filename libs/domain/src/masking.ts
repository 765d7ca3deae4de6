import { asBytes, readingsOf } from './escapes.js';

export const MASK = '********';

/** A shorter secret, such as the header value `2`, is masked only where it stands as a word. */
const SHORTEST_MASKED_ANYWHERE = 4;
/** As in `\u0026` and `%5C%22`. */
const MOST_BYTES_PER_ESCAPE = 6;

/** A longer secret is sought in pieces, which bounds how far past a cut it has to be read. */
const LONGEST_NEEDLE = 128;
/** A receiver chooses both its cookies and its body. Past this much work, the whole text is masked. */
const MOST_MATCHES = 2000;

/** Hides a set of secrets in what a receiver sent back, however it escaped them. */
export class Masker {
  /** How far past a cut to read, to see a secret that the cut would split. */
  readonly lookAheadBytes: number;
  private readonly needles: string[];
  private readonly shortest: number;

  constructor(private readonly secrets: string[]) {
    // Undoing URL escapes turns a plus that was left as it is into a space.
    const spellings = secrets.flatMap((secret) => [secret, secret.replaceAll('+', ' ')]);
    this.needles = [...new Set(spellings)]
      .filter((text) => text.trim())
      .map(asBytes)
      .flatMap(pieces);
    const lengths = this.needles.map(({ length }) => length);
    this.lookAheadBytes = Math.max(0, ...lengths) * MOST_BYTES_PER_ESCAPE;
    this.shortest = Math.min(...lengths);
  }

  and(secrets: string[]): Masker {
    return new Masker([...this.secrets, ...secrets]);
  }

  /** The first `limit` bytes as storable text, with every secret that starts within them masked. */
  excerpt(bytes: Buffer, limit: number): string {
    if (bytes.length < this.shortest && bytes.length <= limit) return storable(bytes.toString(), limit);
    let text = '';
    let at = 0;
    for (const [start, end] of this.find(bytes.subarray(0, limit + this.lookAheadBytes))) {
      if (start >= limit) break;
      if (start > at || at === 0) text += bytes.toString('utf8', at, start) + MASK;
      at = Math.max(at, end);
    }
    if (at < limit) text += bytes.toString('utf8', at, characterStart(bytes, limit));
    return storable(text, limit);
  }

  /** The same for text that holds a byte in each character, as a header does. */
  excerptOfText(text: string, limit: number): string {
    const isHarmless = text.length < this.shortest && text.length <= limit && !/[^ -~]/.test(text);
    return isHarmless ? text : this.excerpt(Buffer.from(text, 'latin1'), limit);
  }

  private find(bytes: Buffer): [start: number, end: number][] {
    const found: [number, number][] = [];
    let matches = 0;
    for (const reading of readingsOf(bytes.toString('latin1'))) {
      const { text } = reading;
      for (const needle of this.needles) {
        for (let start, end = 0; (start = text.indexOf(needle, end)) >= 0;) {
          if (++matches > MOST_MATCHES) return [[0, bytes.length]];
          end = start + needle.length;
          const isInsideWord = /\w/.test((text[start - 1] ?? '') + (text[end] ?? ''));
          if (needle.length < SHORTEST_MASKED_ANYWHERE && isInsideWord) continue;
          found.push([reading.origin(start), reading.origin(end)]);
        }
      }
    }
    return found.sort(([a], [b]) => a - b);
  }
}

function pieces(needle: string): string[] {
  const count = Math.ceil(needle.length / LONGEST_NEEDLE);
  const cutAt = (index: number) => Math.round((index * needle.length) / count);
  return Array.from({ length: count }, (_, index) => needle.slice(cutAt(index), cutAt(index + 1)));
}

function characterStart(bytes: Buffer, at: number): number {
  const earliest = at - 3;
  while (at > earliest && ((bytes[at] ?? 0) & 0xc0) === 0x80) at--;
  return at;
}

/** Masks and replacement characters can be longer than what they stand for. */
function storable(raw: string, limit: number): string {
  const text = raw.replaceAll('\0', '\uFFFD');
  if (text.length * 3 <= limit) return text;
  const bytes = Buffer.from(text);
  return bytes.toString('utf8', 0, characterStart(bytes, limit));
}

/** A URL for mail and logs: no credentials, no query. */
export function maskUrl(url: string): string {
  const { origin, pathname, search } = new URL(url);
  return `${origin}${pathname}${search && `?${MASK}`}`;
}

export const MASK = '********';

/** A shorter secret, such as the header value `2`, is masked only where it stands as a word. */
const SHORTEST_MASKED_ANYWHERE = 4;
const WORD_CHARACTER = /\w/;
/** `\u0026` for one character is the longest spelling that is looked for. */
const MOST_BYTES_PER_ESCAPE = 6;

/** Each byte as one character, so that positions count bytes and broken UTF-8 cannot hide a secret. */
const asBytes = (text: string) => Buffer.from(text).toString('latin1');
const hex = (character: string, digits: number) => character.charCodeAt(0).toString(16).padStart(digits, '0');

const namedEntities: Record<string, string> = { '&': 'amp', '<': 'lt', '>': 'gt', '"': 'quot', "'": 'apos' };
const anyCase = (digits: string) => digits.replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`);
const literal = (text: string) => asBytes(text).replace(/[^]/g, (byte) => `\\x${hex(byte, 2)}`);

/** Matches a character as it is, and as JSON, URLs and HTML escape it. */
function spellings(character: string): string {
  if (WORD_CHARACTER.test(character)) return character;
  const point = character.codePointAt(0)!;
  const forms = [
    `\\\\${literal(character)}`,
    character.replace(/[^]/g, (unit) => `\\\\u${anyCase(hex(unit, 4))}`),
    asBytes(character).replace(/[^]/g, (byte) => `%${anyCase(hex(byte, 2))}`),
    `&#(?:0*${point}|x0*${anyCase(point.toString(16))});`,
    ...(namedEntities[character] ? [`&${namedEntities[character]};`] : []),
    ...(character === ' ' ? ['\\+'] : []),
    literal(character),
  ];
  return `(?:${forms.join('|')})`;
}

function patternOf(secret: string): string {
  // A run of backslashes is matched whole: one by one, its spellings would backtrack exponentially.
  const pattern = secret.replace(/\\+|[^]/gu, (part) =>
    part[0] === '\\' ? `(?:\\\\|%5[cC]){${part.length},${2 * part.length}}` : spellings(part),
  );
  return secret.length < SHORTEST_MASKED_ANYWHERE ? `(?<!\\w)${pattern}(?!\\w)` : pattern;
}

/** Hides a set of secrets in what a receiver sent back. */
export class Masker {
  /** How far past a cut to read, to see a secret that the cut would split. */
  readonly lookAheadBytes: number;
  private readonly shortest: number;
  private compiled: RegExp[] | undefined;

  constructor(private readonly secrets: string[]) {
    this.secrets = [...new Set(secrets)].filter(Boolean);
    const lengths = this.secrets.map((secret) => Buffer.byteLength(secret));
    this.lookAheadBytes = Math.max(0, ...lengths) * MOST_BYTES_PER_ESCAPE;
    this.shortest = Math.min(...lengths);
  }

  and(secrets: string[]): Masker {
    return secrets.length === 0 ? this : new Masker([...this.secrets, ...secrets]);
  }

  /** The first `limit` bytes as storable text, with every secret that starts within them masked. */
  excerpt(bytes: Buffer, limit: number): string {
    const hidden = this.find(bytes);
    let text = '';
    let at = 0;
    for (const [start, end] of hidden) {
      if (start >= limit) break;
      if (start >= at) text += bytes.toString('utf8', at, start) + MASK;
      at = Math.max(at, end);
    }
    if (at < limit) text += bytes.toString('utf8', at, characterStart(bytes, limit));
    return cut(text.replaceAll('\0', '\uFFFD'), limit);
  }

  /** Each secret is sought alone, so that one which overlaps another is still hidden whole. */
  private find(bytes: Buffer): [start: number, end: number][] {
    if (bytes.length < this.shortest) return [];
    this.compiled ??= this.secrets.flatMap(pieces).map((secret) => new RegExp(patternOf(secret), 'g'));
    const text = bytes.toString('latin1');
    const found: [number, number][] = [];
    for (const pattern of this.compiled) {
      for (let match; (match = pattern.exec(text));) found.push([match.index, pattern.lastIndex]);
    }
    return found.sort(([a], [b]) => a - b);
  }
}

/** Long secrets are sought in overlapping pieces, which keeps each pattern small enough to compile. */
function pieces(secret: string): string[] {
  const characters = Array.from(secret);
  const size = 128;
  if (characters.length <= size) return [secret];
  const starts = Array.from({ length: Math.ceil(characters.length / (size - 1)) }, (_, index) =>
    Math.min(index * (size - 1), characters.length - size),
  );
  return starts.map((start) => characters.slice(start, start + size).join(''));
}

function characterStart(bytes: Buffer, at: number): number {
  const earliest = at - 3;
  while (at > earliest && ((bytes[at] ?? 0) & 0xc0) === 0x80) at--;
  return at;
}

/** Masks and replacement characters can be longer than what they stand for. */
function cut(text: string, limit: number): string {
  if (text.length * 3 <= limit) return text;
  const bytes = Buffer.from(text);
  return bytes.toString('utf8', 0, characterStart(bytes, limit));
}

/** A URL for mail and logs: no credentials, no query. */
export function maskUrl(url: string): string {
  const { origin, pathname, search } = new URL(url);
  return `${origin}${pathname}${search && `?${MASK}`}`;
}

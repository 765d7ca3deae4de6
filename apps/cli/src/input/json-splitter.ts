import { MAX_EVENT_BYTES } from '#domain/event.js';
import { skipSpace, valueEnd, withoutByteOrderMark } from '#domain/json-spans.js';

/** The bytes of what should be one value, and the line on which they start. */
export interface Piece {
  line: number;
  json: Buffer;
  /** Its end was not found within the size limit, so nothing after it can be read. */
  isCutShort?: boolean;
}

export interface Fault {
  line: number;
  message: string;
}

const [NEWLINE, COMMA, OPEN_BRACKET, CLOSE_BRACKET] = Buffer.from('\n,[]');

export function countLineBreaks(bytes: Buffer): number {
  let count = 0;
  for (let at = -1; (at = bytes.indexOf(NEWLINE!, at + 1)) >= 0;) count++;
  return count;
}

/**
 * Cuts a stream of JSON into its values, taking arrays apart. That covers one object, an array and
 * JSON Lines alike, however they are indented, and holds no more than one unfinished value.
 */
export class JsonSplitter {
  private unread: Buffer = Buffer.alloc(0);
  private line = 1;
  private place: 'outside' | 'array start' | 'after element' | 'after comma' = 'outside';
  private lastTokenLine = 1;

  /** `noun` is what the messages call a value. */
  constructor(private readonly noun: 'event' | 'object') {}

  /** Call it without a chunk at the end of the input. Nothing sensible follows a fault. */
  *split(chunk?: Buffer): Generator<Piece | Fault> {
    if (chunk) this.unread = Buffer.concat([this.unread, chunk]);
    while (this.skipFiller()) {
      const fault = this.misplacedToken();
      if (fault) return yield { line: this.lastTokenLine, message: fault };
      if (this.takePunctuation()) continue;

      const { line } = this;
      const end = valueEnd(this.unread, 0, Infinity);
      if (chunk && end === this.unread.length) {
        if (end > MAX_EVENT_BYTES) yield { line, json: this.unread, isCutShort: true };
        return;
      }
      yield { line, json: this.take(end) };
      this.lastTokenLine = this.line;
      if (this.place !== 'outside') this.place = 'after element';
    }
    if (!chunk && this.place !== 'outside') {
      yield { line: this.lastTokenLine, message: 'The input ends here, before the closing ] of its array' };
    }
  }

  /** Returns whether anything is left. Files joined by `cat` have byte-order marks between values too. */
  private skipFiller(): boolean {
    for (let before; before !== this.unread.length;) {
      before = this.unread.length;
      this.unread = withoutByteOrderMark(this.unread);
      this.take(skipSpace(this.unread, 0));
    }
    return this.unread.length > 0;
  }

  private misplacedToken(): string | undefined {
    const next = this.unread[0];
    const endsElement = next === COMMA || next === CLOSE_BRACKET;
    if (this.place === 'after element' && !endsElement) return `A comma or ] must follow the ${this.noun}`;
    if (this.place === 'after comma' && endsElement) return `An ${this.noun} must follow the comma`;
    if (this.place === 'outside' && next === COMMA) {
      return `Commas between ${this.noun}s need [ and ] around them all; JSON Lines has none`;
    }
    return undefined;
  }

  private takePunctuation(): boolean {
    const next = this.unread[0];
    if (next === OPEN_BRACKET && this.place === 'outside') this.place = 'array start';
    else if (next === COMMA && this.place === 'after element') this.place = 'after comma';
    else if (next === CLOSE_BRACKET && this.place !== 'outside') this.place = 'outside';
    else return false;
    this.take(1);
    this.lastTokenLine = this.line;
    return true;
  }

  private take(length: number): Buffer {
    const taken = this.unread.subarray(0, length);
    this.unread = this.unread.subarray(length);
    this.line += countLineBreaks(taken);
    return taken;
  }
}

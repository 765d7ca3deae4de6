import { isUtf8 } from 'node:buffer';
import { JsonSplitter } from '../input/json-splitter.js';
import { readInput } from '../input/read-input.js';
import { csvLines } from './csv-lines.js';
import { UnreadableFrom, type Line } from './line.js';

const HEAD_BYTES = 64 * 1024;
const JSON_START = /^\s*(\{|\[\s*[{\]])/;

/** The lines of a file, or else of standard input. Its content tells JSON from CSV. */
export async function* readLines(file: string | undefined): AsyncGenerator<Line> {
  const chunks = readInput(file);
  let head = Buffer.alloc(0);
  for (let next; head.length < HEAD_BYTES && !(next = await chunks.next()).done;) {
    head = Buffer.concat([head, next.value]);
  }
  async function* whole() {
    yield head;
    yield* chunks;
  }
  const start = head.toString('utf8', 0, HEAD_BYTES);
  if (start.trim()) yield* JSON_START.test(start) ? jsonLines(whole()) : csvLines(head, whole());
}

async function* jsonLines(input: AsyncIterable<Buffer>): AsyncGenerator<Line> {
  const splitter = new JsonSplitter('object');
  let lastLine = 0;
  function* linesOf(chunk?: Buffer): Generator<Line> {
    for (const piece of splitter.split(chunk)) {
      const { line } = piece;
      if ('message' in piece) throw new UnreadableFrom(line, piece.message);
      if (!isUtf8(piece.json)) throw new UnreadableFrom(line, 'this is not UTF-8 text');
      const fields = parse(line, piece.json);
      // The report goes by line.
      if (line === lastLine)
        throw new UnreadableFrom(line, "give each object a line of its own, as jq -c '.[]' does");
      lastLine = line;
      yield { line, read: () => fields };
    }
  }
  for await (const chunk of input) yield* linesOf(chunk);
  yield* linesOf();
}

function parse(line: number, json: Buffer): unknown {
  try {
    return JSON.parse(json.toString());
  } catch {
    // The parser's message quotes the line, and with it the secret.
    throw new UnreadableFrom(line, 'this is not valid JSON');
  }
}

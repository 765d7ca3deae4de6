import { pipeline } from 'node:stream';
import { CsvError, parse } from 'csv-parse';
import { lineFields } from '../../../admin-api/src/import/import-line.js';
import { fieldOfColumn, fieldsOfRow } from './csv-cells.js';
import { UnreadableFrom, type Line } from './line.js';

const DELIMITERS = [',', ';', '\t', '|'];
const LINE_BREAK = /\r\n|\n|\r/g;
const LONGEST_ROW = 1024 * 1024;

/** `head` is the input's start, in which the row of column names is looked for. */
export async function* csvLines(head: Buffer, input: AsyncIterable<Buffer>): AsyncGenerator<Line> {
  const { line: headerLine, delimiter, offset } = findHeader(head);
  let nextLine = headerLine;
  const parser = parse({
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    trim: true,
    relax_quotes: true,
    relax_column_count: true,
    max_record_size: LONGEST_ROW,
    // Counted here, since the parser's own count takes CRLF within a cell for two lines.
    on_record: (cells: string[]) => {
      const line = nextLine;
      nextLine += 1 + (cells.join().match(LINE_BREAK)?.length ?? 0);
      return [String(line), ...cells];
    },
  });
  // An error reaches the loop below, through the parser.
  pipeline(withoutFirst(offset, input), parser, () => {});

  let columns: (string | undefined)[] | undefined;
  try {
    for await (const [number, ...untrimmed] of parser as AsyncIterable<string[]>) {
      const line = Number(number);
      const cells = untrimmed.map((cell) => cell.trim());
      if (cells.some((cell) => cell.includes('\uFFFD'))) {
        throw new UnreadableFrom(line, 'this is not UTF-8 text; save the file as "CSV UTF-8"');
      }
      const known = columns;
      if (!known) columns = readColumns(line, cells);
      // Files that were joined repeat their header.
      else if (cells.some((cell, index) => cell && (!known[index] || fieldOfColumn(cell) !== known[index]))) {
        yield { line, read: () => fieldsOfRow(known, cells) };
      }
    }
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    // The parser's message quotes the cell, which may be a secret.
    throw new UnreadableFrom(nextLine, `a quote is not closed, or text follows it (${error.code})`);
  }
}

/** The first line with a `workspace` column among others. What stands above it is a title. */
function findHeader(head: Buffer) {
  let line = 0;
  // One character for each byte, so that an index is an offset.
  for (const { 1: text, index } of head.toString('latin1').matchAll(/([^\r\n]*)(?:\r\n|\n|\r|$)/g)) {
    line++;
    const row = head.toString('utf8', index, index + text!.length);
    const delimiter = DELIMITERS.find((candidate) => {
      const fields = row.split(candidate).map(fieldOfColumn);
      return fields.includes('workspace') && new Set(fields.filter(Boolean)).size > 1;
    });
    if (delimiter) return { line, delimiter, offset: index + (row.startsWith('\uFEFF') ? 3 : 0) };
  }
  throw new UnreadableFrom(1, 'found neither JSON nor a row of column names such as workspace,url,secret');
}

function readColumns(line: number, names: string[]): (string | undefined)[] {
  const columns = names.map(fieldOfColumn);
  for (const [index, name] of names.entries()) {
    const field = columns[index];
    // Passing over a misspelt `eventTypes` would subscribe every endpoint to everything.
    if (name && !field) {
      throw new UnreadableFrom(
        line,
        `remove the column "${name}", or name it one of ${lineFields.join(', ')}`,
      );
    }
    if (field && columns.indexOf(field) < index) throw new UnreadableFrom(line, `two columns give ${field}`);
  }
  return columns;
}

async function* withoutFirst(bytes: number, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  for await (const chunk of chunks) {
    if (chunk.length > bytes) yield chunk.subarray(bytes);
    bytes = Math.max(0, bytes - chunk.length);
  }
}

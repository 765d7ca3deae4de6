import { createReadStream } from 'node:fs';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { hasErrorCode } from '#local-stack/files.js';
import { UserError } from '#runtime/user-error.js';
import { printable } from '../printable.js';
import type { Fault } from './json-splitter.js';

const CHUNK_BYTES = 1024 * 1024;

export const inputName = (file: string | undefined) => file ?? 'standard input';

/** A message may quote the input. */
export const describeFault = (file: string | undefined, { line, message }: Fault): string =>
  printable(`${inputName(file)}, line ${line}: ${message}`);

/** The file, or else standard input, as UTF-8. Bytes that are not UTF-16 pass untouched, to be checked later. */
export async function* readInput(file: string | undefined): AsyncGenerator<Buffer> {
  const source = file === undefined ? process.stdin : createReadStream(file, { highWaterMark: CHUNK_BYTES });
  let utf16: InstanceType<typeof TextDecoder> | false | undefined;
  try {
    for await (const chunk of source as AsyncIterable<Buffer>) {
      utf16 ??= utf16Decoder(chunk);
      yield utf16 ? Buffer.from(utf16.decode(chunk, { stream: true })) : chunk;
    }
    if (utf16) utf16.decode();
  } catch (error) {
    throw new UserError(`Cannot read ${inputName(file)}: ${reason(error as Error)}`);
  }
}

function utf16Decoder(firstChunk: Buffer) {
  const encoding = getBOMEncoding(firstChunk);
  return encoding !== null && encoding !== 'utf-8' && new TextDecoder(encoding, { fatal: true });
}

function reason(error: Error): string {
  const { message } = error;
  if (hasErrorCode(error, 'ENOENT')) return 'there is no such file';
  return hasErrorCode(error, 'EISDIR') ? 'it is a folder' : message;
}

import { createRequire } from 'node:module';

/** Where a batch has its length, which counts the bytes from `BODY_AT` on, and its format's version. */
const LENGTH_AT = 8;
const BODY_AT = 12;
const FORMAT_AT = 16;
const CURRENT_FORMAT = 2;

interface Decoder {
  offset: number;
  readBytes(): Buffer | null;
}

interface Message {
  offset: string;
  isControlRecord?: boolean;
}

const require = createRequire(import.meta.url);
const Decoder = require('kafkajs/src/protocol/decoder') as new (bytes: Buffer) => Decoder;
const decodeOldFormats = require('kafkajs/src/protocol/messageSet/decoder') as (
  decoder: Decoder,
  size: number,
) => Promise<Message[]>;
const decodeBatch = require('kafkajs/src/protocol/recordBatch/v0/decoder') as (
  decoder: Decoder,
) => Promise<{ firstOffset: string; lastOffsetDelta: number; records: Message[] }>;

/**
 * Decodes one partition's part of a fetch. kafkajs's own decoder stops a consumer for good at a batch that
 * compaction has emptied, and overflows the stack on one of over about 120,000 records.
 */
export async function decodeRecordBatches(response: Decoder): Promise<Message[]> {
  const bytes = response.readBytes();
  if (!bytes || bytes.length <= FORMAT_AT) return [];
  const decoder = new Decoder(bytes);
  if (bytes[FORMAT_AT] !== CURRENT_FORMAT) return decodeOldFormats(decoder, bytes.length);

  const messages: Message[] = [];
  let endOffset = -1;
  while (hasWholeBatch(bytes, decoder.offset)) {
    const { firstOffset, lastOffsetDelta, records } = await decodeBatch(decoder);
    for (const record of records) messages.push(record);
    endOffset = Number(firstOffset) + lastOffsetDelta;
  }
  // A stand-in for what compaction took from the end. No handler sees it, and the next fetch starts past it.
  if (endOffset > Number(messages.at(-1)?.offset ?? -1)) {
    messages.push({ offset: String(endOffset), isControlRecord: true });
  }
  return messages;
}

/** A broker cuts the last batch off where the fetch is full. */
const hasWholeBatch = (bytes: Buffer, at: number) =>
  at + BODY_AT <= bytes.length && at + BODY_AT + bytes.readInt32BE(at + LENGTH_AT) <= bytes.length;

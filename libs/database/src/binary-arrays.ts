/**
 * Arrays in PostgreSQL's binary format. pg writes arrays as text, which costs both sides several times
 * as much in escaping and parsing, and every delivery is some thirty array elements.
 */

const HEADER_BYTES = 20;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

interface ElementType {
  oid: number;
  mostBytes: (value: never) => number;
  /** Returns the offset after the value. */
  write: (target: Buffer, value: never, at: number) => number;
}

function writeInt64(target: Buffer, value: number, at: number): number {
  const high = Math.floor(value / 2 ** 32);
  return target.writeUInt32BE(value - high * 2 ** 32, target.writeInt32BE(high, at));
}

const text = {
  mostBytes: (value: string) => value.length * 3,
  write: (target: Buffer, value: string, at: number) => at + target.write(value, at),
};

const elementTypes = {
  text: { oid: 25, ...text },
  json: { oid: 114, ...text },
  bytea: {
    oid: 17,
    mostBytes: (value: Buffer) => value.length,
    write: (target: Buffer, value: Buffer, at: number) => at + value.copy(target, at),
  },
  boolean: {
    oid: 16,
    mostBytes: () => 1,
    write: (target, value: boolean, at) => target.writeInt8(+value, at),
  },
  int: { oid: 23, mostBytes: () => 4, write: (target, value: number, at) => target.writeInt32BE(value, at) },
  bigint: { oid: 20, mostBytes: () => 8, write: writeInt64 },
  /** From epoch milliseconds. Centuries away, microseconds round, by less than the columns keep. */
  timestamptz: {
    oid: 1184,
    mostBytes: () => 8,
    write: (target, ms: number, at) => writeInt64(target, (ms - POSTGRES_EPOCH_MS) * 1000, at),
  },
} satisfies Record<string, ElementType>;

export type SqlType = keyof typeof elementTypes;

/** Null and undefined both become NULL. */
export function binaryArray(type: SqlType, values: readonly unknown[]): Buffer {
  const { oid, mostBytes, write }: ElementType = elementTypes[type];
  let size = HEADER_BYTES;
  for (const value of values) size += 4 + (value == null ? 0 : mostBytes(value as never));

  const target = Buffer.allocUnsafe(size);
  let at = 0;
  // One dimension, the flag for nulls (which the server works out itself), the type, the length, the first index.
  for (const field of [1, 0, oid, values.length, 1]) at = target.writeInt32BE(field, at);
  for (const value of values) {
    const end = value == null ? at + 4 : write(target, value as never, at + 4);
    target.writeInt32BE(value == null ? -1 : end - at - 4, at);
    at = end;
  }
  return target.subarray(0, at);
}

/**
 * Arrays in PostgreSQL's binary format. pg writes arrays as text, which costs both sides several times
 * as much in escaping and parsing, and every delivery is some thirty array elements.
 */

const HEADER_BYTES = 20;
const POSTGRES_EPOCH_MS = Date.UTC(2000, 0, 1);

interface ElementType {
  oid: number;
  /** For a type whose values differ in size, the most for each unit of their length. */
  bytes: number;
  /** Returns the number of bytes written. */
  write: (target: Target, value: never, at: number) => number;
}

/** A view writes numbers without the checks and the boxing that a buffer's own methods cost. */
interface Target {
  buffer: Buffer;
  view: DataView;
}

function writeInt64({ view }: Target, value: number, at: number): number {
  view.setInt32(at, Math.floor(value / 2 ** 32));
  view.setUint32(at + 4, value);
  return 8;
}

const text = { bytes: 3, write: ({ buffer }: Target, value: string, at: number) => buffer.write(value, at) };

const elementTypes = {
  text: { oid: 25, ...text },
  json: { oid: 114, ...text },
  bytea: {
    oid: 17,
    bytes: 1,
    write: ({ buffer }, value: Buffer, at) => (buffer.set(value, at), value.length),
  },
  boolean: { oid: 16, bytes: 1, write: ({ view }, value: boolean, at) => (view.setInt8(at, +value), 1) },
  int: { oid: 23, bytes: 4, write: ({ view }, value: number, at) => (view.setInt32(at, value), 4) },
  bigint: { oid: 20, bytes: 8, write: writeInt64 },
  /** From epoch milliseconds. Centuries away, microseconds round, by less than the columns keep. */
  timestamptz: {
    oid: 1184,
    bytes: 8,
    write: (target, ms: number, at) => writeInt64(target, (ms - POSTGRES_EPOCH_MS) * 1000, at),
  },
} satisfies Record<string, ElementType>;

export type SqlType = keyof typeof elementTypes;

/** Null and undefined both become NULL. */
export function binaryArray(type: SqlType, values: readonly unknown[]): Buffer {
  const { oid, bytes, write }: ElementType = elementTypes[type];
  let size = HEADER_BYTES;
  for (let index = 0; index < values.length; index++) {
    size += 4 + bytes * ((values[index] as { length?: number } | null)?.length ?? 1);
  }

  const buffer = Buffer.allocUnsafe(size);
  const view = new DataView(buffer.buffer, buffer.byteOffset, size);
  const target = { buffer, view };
  // One dimension, the flag for nulls (which the server works out itself), the type, the length, the first index.
  [1, 0, oid, values.length, 1].forEach((field, index) => view.setInt32(index * 4, field));
  let at = HEADER_BYTES;
  // By index: arrays of every kind come here, and an iterator would allocate for each element.
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    const length = value == null ? -1 : write(target, value as never, at + 4);
    view.setInt32(at, length);
    at += 4 + Math.max(length, 0);
  }
  return buffer.subarray(0, at);
}

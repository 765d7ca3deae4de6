import { z } from 'zod';
import { RECORD_VERSION } from './record-version.js';

const pointerSchema = z.object({
  /** Absent in a wake-up, which tells the endpoint's lane to look in the database. */
  delivery: z
    .string()
    .regex(/^\w{1,64}$/)
    .optional(),
  endpoint: z.string().regex(/^\w{1,64}$/),
  /** The endpoint's partition of the deliveries topic. */
  partition: z.int().nonnegative(),
  dueAt: z.int().min(0).max(253_402_300_799_999),
  /** The size of the body, so that a lane knows what memory a request will take. */
  bytes: z.int().nonnegative(),
  /** Someone is waiting for a test, so it goes ahead of any backlog. */
  isTest: z.boolean().optional(),
  /** Queued by a job, so it gives way to live traffic. */
  isBackground: z.boolean().optional(),
});

/** Says that a delivery may be due. The lease decides, so an old or repeated pointer is harmless. */
export type Pointer = z.output<typeof pointerSchema>;

const recordSchema = z.object({
  version: z.literal(RECORD_VERSION),
  /** When it was put on a rung. By the database's clock, like `dueAt`, as a broker's clock may be off. */
  sentAt: z.number().optional(),
  pointers: z.array(pointerSchema),
});

export type PointerRecord = Omit<z.output<typeof recordSchema>, 'version'>;

export const wakeUp = (endpoint: string, partition: number): Pointer => ({
  endpoint,
  partition,
  dueAt: 0,
  bytes: 0,
});

export function encodePointers(pointers: Pointer[], sentAt?: number): Buffer {
  return Buffer.from(JSON.stringify({ version: RECORD_VERSION, sentAt, pointers }));
}

/** Returns nothing for a record of another version, or one that Hookrail did not write. */
export function decodePointers(record: Buffer | null): PointerRecord | undefined {
  try {
    return recordSchema.parse(JSON.parse(String(record)));
  } catch {
    return undefined;
  }
}

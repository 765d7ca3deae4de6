import { z } from 'zod';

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
});

/** Says that a delivery may be due. The lease decides, so an old or repeated pointer is harmless. */
export type Pointer = z.output<typeof pointerSchema>;

const recordSchema = z.object({ version: z.literal(1), pointers: z.array(pointerSchema) });

export const wakeUp = (endpoint: string, partition: number): Pointer => ({
  endpoint,
  partition,
  dueAt: 0,
  bytes: 0,
});

export function encodePointers(pointers: Pointer[]): Buffer {
  return Buffer.from(JSON.stringify({ version: 1, pointers }));
}

/** Returns nothing for a record that Hookrail did not write. */
export function decodePointers(record: Buffer | null): Pointer[] | undefined {
  try {
    return recordSchema.parse(JSON.parse(String(record))).pointers;
  } catch {
    return undefined;
  }
}

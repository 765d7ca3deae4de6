import { createHash, hash, randomUUID } from 'node:crypto';

const HASH_LENGTH = 21;

// Ids start with a time, so that new ones fall at the end of an index.
const timePart = (ms: number) => Math.max(0, Math.floor(ms)).toString(16).padStart(11, '0');
const hashPart = (text: string) => hash('sha256', text).slice(0, HASH_LENGTH);

export function newId(prefix: string, nowMs = Date.now()): string {
  return `${prefix}_${timePart(nowMs)}${hashPart(randomUUID())}`;
}

/** One of a series of ids that is the same whenever it is made from `seed`, an id by `newId`. */
export const derivedId = (seed: string, index: number): string =>
  seed.slice(0, -HASH_LENGTH) + hashPart(`${seed} ${index}`);

/** The same again when a restored database routes the same record, so receivers can still deduplicate. */
export function deliveryId(recordTimeMs: number, eventId: string, endpointId: string): string {
  return `whd_${timePart(recordTimeMs)}${hashPart(`${endpointId} ${eventId}`)}`;
}

/** The time that `deliveryId` was given. Unlike `timeOfId` it checks nothing, being called for each delivery. */
export const recordTimeOf = (delivery: string): number => parseInt(delivery.slice(4, 15), 16);

/** The same in each import, so that a repeat finds the endpoint whatever has been done to it since. */
export function importedEndpointId(workspaceId: string, url: string): string {
  return `whe_${hash('sha256', `${workspaceId} ${url}`).slice(0, 32)}`;
}

export interface RecordIdentity {
  topic: string;
  partition: number;
  offset: number;
  timestamp: number;
  value: Buffer | null;
}

/**
 * Names a Kafka record. Its time and content count too, since a recreated topic repeats offsets.
 * Each source that reads it has another name for it.
 */
export function recordId(
  prefix: string,
  { topic, partition, offset, timestamp, value }: RecordIdentity,
  source?: string | null,
): string {
  const digest = createHash('sha256')
    .update(`${source ? `${source}/` : ''}${topic} ${partition} ${offset} `)
    .update(value ?? '');
  return `${prefix}_${timePart(timestamp)}${digest.digest('hex').slice(0, HASH_LENGTH)}`;
}

/** Tells a repeat of an event from another event under the same id, also after its body is erased. */
export function dataDigest(data: Buffer): string {
  return hash('sha256', data, 'base64url').slice(0, 22);
}

/** The time that an id of Hookrail's own starts with. */
export function timeOfId(id: string): number | undefined {
  const time = /^[a-z]+_([\da-f]{11})[\da-f]{21}$/.exec(id)?.[1];
  return time === undefined ? undefined : parseInt(time, 16);
}

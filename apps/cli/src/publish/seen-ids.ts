import { hash } from 'node:crypto';
import type { Event } from '#domain/event.js';

const SLOTS = 2 ** 22;
const MOST_IDS = 3_000_000;
/** A slot's words: 64 bits of the id's hash, 32 bits of the content's hash, and the line (0 when free). */
const [ID_HIGH, ID_LOW, CONTENT, LINE, SLOT_WORDS] = [0, 1, 2, 3, 4];

/**
 * Remembers ids in a hash table of 64 MB, however large the input. Once that is full, further ids are
 * only compared with those in it; the router rejects any conflict that remains.
 */
export class SeenIds {
  private readonly table = new Uint32Array(SLOTS * SLOT_WORDS);
  private count = 0;

  /** Adds the event, and returns the line of an earlier one with its id but other content. */
  add({ workspace, id, type, data }: Event, line: number): number | undefined {
    if (id === undefined) return undefined;
    const { table } = this;
    const idHash = hash('sha256', `${workspace} ${id}`, 'buffer');
    const [high, low] = [idHash.readUInt32BE(0), idHash.readUInt32BE(4)];
    const content = hash('sha256', Buffer.concat([Buffer.from(`${type} `), data]), 'buffer').readUInt32BE(0);

    let at = (idHash.readUInt32BE(8) % SLOTS) * SLOT_WORDS;
    for (; table[at + LINE] !== 0; at = (at + SLOT_WORDS) % table.length) {
      if (table[at + ID_HIGH] !== high || table[at + ID_LOW] !== low) continue;
      return table[at + CONTENT] === content ? undefined : table[at + LINE];
    }
    if (this.count++ < MOST_IDS) table.set([high, low, content, line], at);
    return undefined;
  }
}

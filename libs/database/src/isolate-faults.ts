import { isDataError } from './sql-errors.js';

/** Writes items in order. On a data error it halves them, so that one bad item cannot fail the rest for ever. */
export async function isolateFaults<Item>(
  items: Item[],
  write: (items: Item[]) => Promise<void>,
  makeStorable: (item: Item, error: unknown) => Item,
): Promise<void> {
  try {
    await write(items);
  } catch (error) {
    if (!isDataError(error)) throw error;
    if (items.length === 1) return write([makeStorable(items[0]!, error)]);
    const half = Math.ceil(items.length / 2);
    await isolateFaults(items.slice(0, half), write, makeStorable);
    await isolateFaults(items.slice(half), write, makeStorable);
  }
}

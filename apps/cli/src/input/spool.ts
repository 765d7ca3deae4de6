import { randomUUID } from 'node:crypto';
import { open, rm, type FileHandle } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { UserError } from '#runtime/user-error.js';

/** With its framing a batch fits one send, so that it is confirmed or not as a whole. */
const BATCH_BYTES = 800_000;
const FRAMING_BYTES = 64;

/**
 * Holds checked items on disk until the whole input has passed. So memory stays flat, a pipe needs no
 * second reading, and what is used is what was checked even if the file changes meanwhile.
 */
export class Spool<Item> {
  count = 0;
  private file: FileHandle | undefined;
  private readonly writtenSizes: number[] = [];
  private batch: Item[] = [];
  private batchBytes = 0;

  constructor(private readonly bytesOf: (item: Item) => number) {}

  async add(item: Item): Promise<void> {
    const bytes = this.bytesOf(item) + FRAMING_BYTES;
    if (this.batch.length > 0 && this.batchBytes + bytes > BATCH_BYTES) await this.writeBatch();
    this.batch.push(item);
    this.batchBytes += bytes;
    this.count++;
  }

  async *batches(): AsyncGenerator<Item[]> {
    let position = 0;
    for (const size of this.writtenSizes) {
      const { buffer } = await this.file!.read(Buffer.alloc(size), 0, size, position);
      position += size;
      yield deserialize(buffer) as Item[];
    }
    if (this.batch.length > 0) yield this.batch;
  }

  async close(): Promise<void> {
    await this.file?.close();
  }

  private async writeBatch(): Promise<void> {
    const bytes = serialize(this.batch);
    try {
      this.file ??= await openNamelessFile();
      await this.file.appendFile(bytes);
    } catch (error) {
      throw new UserError(
        `Cannot keep the checked input in ${tmpdir()} (${(error as Error).message}); set TMPDIR to a folder with room`,
      );
    }
    this.writtenSizes.push(bytes.length);
    this.batch = [];
    this.batchBytes = 0;
  }
}

/** A file without a name goes away with the process, however that ends. */
async function openNamelessFile(): Promise<FileHandle> {
  const path = join(tmpdir(), `hookrail-spool-${randomUUID()}`);
  const file = await open(path, 'ax+', 0o600);
  await rm(path);
  return file;
}

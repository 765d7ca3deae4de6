import { createRequire } from 'node:module';
import { describe, expect, it } from 'vitest';
import './kafkajs.js';

const internal = (path: string) => createRequire(import.meta.url)(`kafkajs/src/${path}`);
const [Batch, Encoder] = ['consumer/batch', 'protocol/encoder'].map(internal);

/** A batch that was written with the offsets `first` to `last`, and now holds `count` copies of its first record. */
function recordBatch(first: number, last: number, count: number): Buffer {
  const head = Buffer.alloc(61);
  const records = Buffer.alloc(7 * count, Buffer.from([12, 0, 0, 0, 1, 1, 0]));
  head.writeBigInt64BE(BigInt(first));
  head.writeInt32BE(head.length - 12 + records.length, 8);
  head.writeInt8(2, 16);
  head.writeInt32BE(last - first, 23);
  head.writeInt32BE(count, 57);
  return Buffer.concat([head, records]);
}

/** What a consumer makes of a broker's answer with these bytes, to a fetch from offset 10. */
async function fetchOf(...batches: Buffer[]) {
  const answer = new Encoder().writeInt32(0).writeInt16(0).writeInt32(0);
  answer.writeInt32(1).writeString('topic').writeInt32(1).writeInt32(0).writeInt16(0);
  answer.writeInt64(900).writeInt64(900).writeInt64(0).writeInt32(0).writeInt32(-1);
  answer.writeBytes(Buffer.concat(batches));
  const { responses } = await internal('protocol/requests/fetch/v11/response').decode(answer.buffer);
  return new Batch('topic', '10', responses[0].partitions[0]);
}

describe('a fetch', () => {
  it('moves past batches that compaction has emptied', async () => {
    const batch = await fetchOf(recordBatch(10, 19, 0), recordBatch(40, 49, 0));

    expect(batch.isEmptyDueToFiltering()).toBe(true);
    expect(batch.lastOffset()).toBe('49');
  });

  it.for([5, 30, 65])('leaves a batch that is cut off after %i bytes to the next fetch', async (length) => {
    const batch = await fetchOf(recordBatch(10, 19, 1), recordBatch(20, 20, 1).subarray(0, length));

    expect(batch.messages).toMatchObject([{ offset: '10' }]);
    expect(batch.lastOffset()).toBe('19');
  });

  it('takes a batch of very many records', async () => {
    expect((await fetchOf(recordBatch(10, 10, 150_000))).messages.length).toBe(150_000);
  });
});

it('fails for a partition without a leader only when its topic was asked for', async () => {
  const answer = { topicMetadata: [{ topicErrorCode: 0, partitionMetadata: [{ partitionErrorCode: 5 }] }] };
  const ask = (topics: string[]) =>
    internal('protocol/requests')
      .requests.Metadata.protocol({ version: 6 })({ topics })
      .response.parse(answer);

  expect(await ask([])).toBe(answer);
  await expect(ask(['offline'])).rejects.toMatchObject({ type: 'LEADER_NOT_AVAILABLE' });
});

import { createRequire } from 'node:module';
import { decompress as decompressZstd } from 'fzstd';
import { decompressFrame } from 'lz4-napi';
import { kafkajs } from './kafkajs.js';

const { CompressionCodecs, CompressionTypes } = kafkajs;

/** kafkajs has gzip alone. Hookrail reads the others and writes none of them. */
export function registerCodecs(): void {
  CompressionCodecs[CompressionTypes.Snappy] = createRequire(import.meta.url)(
    'kafkajs-snappy',
  ) as () => unknown;
  CompressionCodecs[CompressionTypes.LZ4] = () => ({ decompress: decompressFrame });
  CompressionCodecs[CompressionTypes.ZSTD] = () => ({
    decompress(compressed: Buffer) {
      const { buffer, byteOffset, byteLength } = decompressZstd(compressed);
      return Buffer.from(buffer, byteOffset, byteLength);
    },
  });
}

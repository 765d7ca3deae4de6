import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { csvLines } from './csv-lines.js';

async function read(sheet: string, chunkBytes = 65_536) {
  const bytes = Buffer.from(sheet);
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunkBytes) chunks.push(bytes.subarray(at, at + chunkBytes));
  const rows = [];
  for await (const row of csvLines(bytes, Readable.from(chunks))) rows.push([row.line, row.read()]);
  return rows;
}

it('gives back the cells and lines of any sheet that is written as RFC 4180 says', async () => {
  const columns = ['workspace', 'secret', 'description'];
  const cell = fc.string({ unit: fc.constantFrom(...'aç7 ",;|\t\r\n\\'.split(''), '😀', '\r\n') });
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(cell, cell, cell)),
      fc.constantFrom(',', ';', '\t', '|'),
      fc.constantFrom('\n', '\r\n', '\r'),
      fc.constantFrom('', '\ufeff', 'A title, of sorts\r\n'),
      fc.integer({ min: 1, max: 40 }),
      async (rows, separator, lineBreak, start, chunkBytes) => {
        const write = (text: string) =>
          /["\r\n]/.test(text) || text.includes(separator) ? `"${text.replaceAll('"', '""')}"` : text;
        let sheet = start + columns.join(separator);
        const expected = rows.flatMap((cells) => {
          sheet += lineBreak;
          const line = sheet.split(/\r\n|\n|\r/).length;
          sheet += cells.map(write).join(separator);
          const fields = cells.map((text, index) => [columns[index], text.trim()]).filter(([, text]) => text);
          return fields.length > 0 ? [[line, Object.fromEntries(fields)]] : [];
        });
        expect(await read(sheet, chunkBytes)).toEqual(expected);
      },
    ),
    { seed: 20270104, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
});

it("reads a JSON cell's null as null, which a database export writes for what is not set", async () => {
  expect(await read('workspace,filter\nacme,null')).toEqual([[2, { workspace: 'acme', filter: null }]]);
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { jsonPointerSchema, stepsOf } from './json-pointer.js';
import { JsonDocument } from './sources/json-document.js';

const seed = 20270102;
const numRuns = Number(process.env.FUZZ_RUNS ?? 1000);

const name = fc.constantFrom('', '0', '1', '01', '-', 'a', '/', '~', '~1', '~01', '"', '\\', 'é', 'length');
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(null, true, -1.5e-7, '', '],"\\', '{'),
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(name, tie('value'), { maxKeys: 8 }),
  ),
}));

const child = (parent: any, step: string) =>
  typeof parent === 'object' && parent !== null && Object.keys(parent).includes(step)
    ? parent[step]
    : undefined;

it('finds what a walk through the parsed value finds, and nothing where that finds nothing', () => {
  fc.assert(
    fc.property(value, fc.array(name, { maxLength: 3 }), fc.nat(2), (root, path, indent) => {
      const document = JsonDocument.parse(Buffer.from(` ${JSON.stringify(root, null, indent)}\n`));
      let [pointer, expected] = ['', root];
      for (const step of path) {
        pointer += `/${step.replace(/[~/]/g, (character) => (character === '~' ? '~0' : '~1'))}`;
        expected = child(expected, step);
        const steps = stepsOf(jsonPointerSchema.parse(pointer));
        const found = (document as JsonDocument).find(steps, 'data') as Buffer | undefined;
        expect(found && JSON.stringify(JSON.parse(found.toString()))).toBe(JSON.stringify(expected));
      }
    }),
    { seed, numRuns },
  );
});

it('accepts a pointer only if it starts at the root and every tilde is an escape', () => {
  fc.assert(
    fc.property(fc.string({ unit: fc.constantFrom(...'/~012a\n'.split('')) }), (text) => {
      const isValid = (text === '' || text.startsWith('/')) && !/~(?![01])/.test(text);
      expect(jsonPointerSchema.safeParse(text).success).toBe(isValid);
    }),
    { seed, numRuns },
  );
});

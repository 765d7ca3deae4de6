import { str, type FuncKeywordDefinition } from 'ajv';
import type { WorkBudget } from './work-budget.js';

/** Parsing may have changed such a number's last digits, so it passes any rule that hangs on them. */
const mayBeRounded = (value: number) => Math.abs(value) > Number.MAX_SAFE_INTEGER;

function toDecimal(value: number): { digits: bigint; exponent: number } {
  const [mantissa = '', exponent] = value.toExponential().split('e');
  const [whole, fraction = ''] = mantissa.split('.');
  return { digits: BigInt(whole + fraction), exponent: Number(exponent) - fraction.length };
}

/** In decimal, since 19.99 / 0.01 is not whole in binary. */
function isMultiple(divisor: number, value: number): boolean {
  if (mayBeRounded(value) || mayBeRounded(value / divisor)) return true;
  const [top, bottom] = [toDecimal(value), toDecimal(divisor)];
  const scale = 10n ** BigInt(Math.abs(top.exponent - bottom.exponent));
  return top.exponent >= bottom.exponent
    ? (top.digits * scale) % bottom.digits === 0n
    : top.digits % (bottom.digits * scale) === 0n;
}

/** Ajv compares every pair of objects, which takes minutes for a long array. */
function areUnique(items: unknown[], budget: WorkBudget): boolean {
  let roundedNumbers = 0;
  const canonical = (value: unknown): string => {
    if (typeof value === 'number' && mayBeRounded(value)) return `#${roundedNumbers++}`;
    if (typeof value !== 'object' || value === null) return JSON.stringify(value);
    const parts = Object.entries(value).map(([name, part]) => `${JSON.stringify(name)}:${canonical(part)}`);
    return Array.isArray(value) ? `[${parts.join()}]` : `{${parts.sort().join()}}`;
  };
  const texts = items.map(canonical);
  budget.spend(texts.reduce((total, { length }) => total + length, 0) * 2);
  return new Set(texts).size === items.length;
}

/** They replace Ajv's own keywords of these names. */
export function valueKeywords(budget: WorkBudget): (FuncKeywordDefinition & { keyword: string })[] {
  const numberRule = (keyword: string, words: string, holds: (limit: number, value: number) => boolean) =>
    ({
      keyword,
      type: 'number' as const,
      errors: false,
      error: { message: ({ schemaCode }) => str`must be ${words} ${schemaCode}` },
      validate: (limit: number, value: number) => (budget.spend(10), holds(limit, value)),
    }) satisfies FuncKeywordDefinition;
  const mayDiffer = (limit: number, value: number) => value === limit && mayBeRounded(value);

  return [
    numberRule('multipleOf', 'a multiple of', isMultiple),
    numberRule('exclusiveMaximum', '<', (limit, value) => value < limit || mayDiffer(limit, value)),
    numberRule('exclusiveMinimum', '>', (limit, value) => value > limit || mayDiffer(limit, value)),
    {
      keyword: 'uniqueItems',
      type: 'array',
      errors: false,
      error: { message: 'must not have duplicate items' },
      validate: (isWanted: boolean, items: unknown[]) => !isWanted || areUnique(items, budget),
    },
  ];
}

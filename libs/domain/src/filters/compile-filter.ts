import {
  ITSELF,
  createInterpreter,
  type Condition,
  type FieldCondition,
  type ParsingInstruction,
} from '@ucast/core';
import * as js from '@ucast/js';
import * as mongo from '@ucast/mongo';
import { OverBudget, WorkBudget } from '../data-schemas/work-budget.js';
import type { Filter, FilterOperator } from './filter-schema.js';

const budget = new WorkBudget({ base: 10_000, perByte: 2 });

/** Only the data's own members. A step into an array reaches into each element, unless it is an index. */
function get(value: unknown, field: string): unknown {
  if (field === ITSELF) return paidFor(value);
  const steps = field.split('.');
  budget.spend(steps.length);
  for (const step of steps) {
    value = Array.isArray(value) && !/^\d+$/.test(step) ? memberOfEach(value, step) : member(value, step);
  }
  return paidFor(value);
}

const member = (value: unknown, name: string): unknown =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, name)
    ? (value as Record<string, unknown>)[name]
    : undefined;

/** The library's own walk copies all that it has found at each element, which takes quadratic time. */
function memberOfEach(elements: unknown[], name: string): unknown[] | undefined {
  let found: unknown[] | undefined;
  for (const element of paidFor(elements)) {
    const value = Array.isArray(element) ? undefined : member(element, name);
    if (value === undefined) continue;
    found ??= [];
    if (Array.isArray(value)) for (const item of paidFor(value)) found.push(item);
    else found.push(value);
  }
  return found;
}

function paidFor<Value>(value: Value): Value {
  budget.spend(Array.isArray(value) ? value.length : 1);
  return value;
}

/** Values of different types are in no order, where JavaScript would convert one. What is missing equals null. */
function compare(a: unknown, b: unknown): number {
  budget.spend(1);
  if ((a ?? null) === (b ?? null)) return 0;
  if (typeof a !== typeof b || (typeof a !== 'number' && typeof a !== 'string')) return NaN;
  return a > (b as typeof a) ? 1 : -1;
}

// The library's versions of these three look past `get`, and so would see the length of a string.
const eq: js.JsInterpreter<FieldCondition> = ({ field, value }, data, context) =>
  js.within({ field, value: [value] } as FieldCondition<unknown[]>, data, context as never);
const ne: typeof eq = (condition, data, context) => !eq(condition, data, context);
const exists: typeof eq = ({ field, value }, data) => (get(data, field) !== undefined) === value;

const { and, or, nor, not, gt, gte, lt, lte, within, nin, all, elemMatch } = js;
const interpret = createInterpreter<js.JsInterpreter<Condition>>(
  { and, or, nor, not, gt, gte, lt, lte, in: within, nin, all, elemMatch, eq, ne, exists } as never,
  { get, compare, isArray: Array.isArray },
);

// prettier-ignore
const { $and, $or, $nor, $not, $eq, $ne, $gt, $gte, $lt, $lte, $in, $nin, $all, $exists, $elemMatch } = mongo;
// prettier-ignore
const parser = new mongo.MongoQueryParser({
  $and, $or, $nor, $not, $eq, $ne, $gt, $gte, $lt, $lte, $in, $nin, $all, $exists, $elemMatch,
} satisfies Record<FilterOperator, unknown> as Record<string, ParsingInstruction>);

/** `bytes` is the size of the data as JSON, which bounds the work. */
export type FilterTest = (data: unknown, bytes: number) => boolean;

/** For a filter that `filterSchema` has passed. */
export function compileFilter(filter: Filter): FilterTest {
  const condition = parser.parse(filter);
  return (data, bytes) => {
    budget.renew(bytes);
    try {
      return interpret(condition, data);
    } catch (error) {
      // A webhook too many does less harm than one that is lost.
      if (error instanceof OverBudget) return true;
      throw error;
    }
  };
}

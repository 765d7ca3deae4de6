/**
 * Turns a filter into functions. Each condition passes over the data at most once, however long its list or
 * its path, so the limit on conditions bounds the work. ucast's own interpreter does not keep to that.
 */
import { ITSELF, type Condition, type FieldCondition, type ParsingInstruction } from '@ucast/core';
import * as mongo from '@ucast/mongo';
import type { Filter, FilterOperator } from './filter-schema.js';

export type FilterTest = (data: unknown) => boolean;

// prettier-ignore
const { $and, $or, $nor, $not, $eq, $ne, $gt, $gte, $lt, $lte, $in, $nin, $all, $exists, $elemMatch } = mongo;
// prettier-ignore
const parser = new mongo.MongoQueryParser({
  $and, $or, $nor, $not, $eq, $ne, $gt, $gte, $lt, $lte, $in, $nin, $all, $exists, $elemMatch,
} satisfies Record<FilterOperator, unknown> as Record<string, ParsingInstruction>);

/** For a filter that `filterSchema` has passed. */
export const compileFilter = (filter: Filter): FilterTest => compile(parser.parse(filter));

function compile(condition: Condition): FilterTest {
  const { operator, value, field } = condition as Condition & Partial<FieldCondition>;
  const test = operators[`$${operator}` as FilterOperator](value as never);
  if (field === undefined || field === ITSELF) return test;
  const steps = field.split('.').map((name) => ({ name, isIndex: /^\d+$/.test(name) }));
  return (data) => test(follow(data, steps));
}

/** A step into an array reaches into each element, unless it is an index. */
function follow(value: unknown, steps: { name: string; isIndex: boolean }[]): unknown {
  for (const { name, isIndex } of steps) {
    if (value === undefined) break;
    value = Array.isArray(value) && !isIndex ? memberOfEach(value, name) : member(value, name);
  }
  return value;
}

const member = (value: unknown, name: string): unknown =>
  typeof value === 'object' && value !== null && Object.hasOwn(value, name)
    ? (value as Record<string, unknown>)[name]
    : undefined;

function memberOfEach(elements: unknown[], name: string): unknown[] | undefined {
  let found: unknown[] | undefined;
  for (const element of elements) {
    const value = Array.isArray(element) ? undefined : member(element, name);
    if (value === undefined) continue;
    found ??= [];
    if (Array.isArray(value)) for (const item of value) found.push(item);
    else found.push(value);
  }
  return found;
}

const not =
  (test: FilterTest): FilterTest =>
  (value) =>
    !test(value);

const itOrAnElement =
  (test: FilterTest): FilterTest =>
  (value) =>
    Array.isArray(value) ? value.some(test) : test(value);

function allHold(conditions: Condition[]): FilterTest {
  const tests = conditions.map(compile);
  return (value) => tests.every((test) => test(value));
}

function oneHolds(conditions: Condition[]): FilterTest {
  const tests = conditions.map(compile);
  return (value) => tests.some((test) => test(value));
}

/** What is missing equals null. */
function isAmong(list: unknown[]): FilterTest {
  const wanted = new Set(list);
  return itOrAnElement((value) => wanted.has(value ?? null));
}

function hasAll(list: unknown[]): FilterTest {
  const wanted = new Set(list);
  return (value) => {
    if (!Array.isArray(value) || value.length < wanted.size) return false;
    const missing = new Set(wanted);
    return value.some((element) => missing.delete(element) && missing.size === 0);
  };
}

function hasElement(condition: Condition): FilterTest {
  const test = compile(condition);
  return (value) => Array.isArray(value) && value.some(test);
}

type Ordered = number | string;

/** Values of different types are in no order, where JavaScript would convert one. */
const compared = (holds: (value: Ordered, bound: Ordered) => boolean) => (bound: Ordered) =>
  itOrAnElement((value) => typeof value === typeof bound && holds(value as Ordered, bound));

const operators: Record<FilterOperator, (operand: never) => FilterTest> = {
  $and: allHold,
  $or: oneHolds,
  $nor: (conditions: Condition[]) => not(oneHolds(conditions)),
  $not: (conditions: Condition[]) => not(allHold(conditions)),
  $eq: (operand: unknown) => isAmong([operand]),
  $ne: (operand: unknown) => not(isAmong([operand])),
  $gt: compared((value, bound) => value > bound),
  $gte: compared((value, bound) => value >= bound),
  $lt: compared((value, bound) => value < bound),
  $lte: compared((value, bound) => value <= bound),
  $in: isAmong,
  $nin: (list: unknown[]) => not(isAmong(list)),
  $all: hasAll,
  $exists: (isWanted: boolean) => (value) => (value !== undefined) === isWanted,
  $elemMatch: hasElement,
};

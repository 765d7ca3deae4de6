import { ITSELF } from '@ucast/core';
import { z } from 'zod';
import { storableText } from '../names.js';

const MOST_BYTES = 8192;
const MOST_CONDITIONS = 50;
const MOST_NESTING = 5;
const MOST_VALUES = 100;

export type Filter = Record<string, string | number | boolean | object | null>;

type Path = (string | number)[];
type Check = (value: unknown, path: Path, walk: Walk) => void;

interface Walk {
  depth: number;
  count: { conditions: number };
}

class Fault extends Error {
  constructor(
    readonly path: Path,
    message: string,
  ) {
    super(message);
  }
}

const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function entriesOf(value: unknown, path: Path): [string, unknown][] {
  if (!isObject(value)) throw new Fault(path, 'must be an object');
  const entries = Object.entries(value);
  if (entries.length === 0 && path.length > 0) throw new Fault(path, 'must not be empty');
  return entries;
}

const scalar: Check = (value, path) => {
  if (typeof value === 'object' && value !== null)
    throw new Fault(path, 'must be a string, a number, true, false or null');
  // Whatever is larger has been rounded by now. Larger numbers in data round to something larger too.
  if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    throw new Fault(path, `must be within ±${Number.MAX_SAFE_INTEGER}, as larger numbers are not exact`);
  if (typeof value === 'string') checkText(value, path);
};

function checkText(text: string, path: Path): void {
  const { error } = storableText.safeParse(text);
  if (error) throw new Fault(path, error.issues[0]!.message);
}

const bound: Check = (value, path, walk) => {
  if (typeof value !== 'string' && typeof value !== 'number')
    throw new Fault(path, 'must be a number or a string');
  scalar(value, path, walk);
};

const flag: Check = (value, path) => {
  if (typeof value !== 'boolean') throw new Fault(path, 'must be true or false');
};

const listOf =
  (check: Check): Check =>
  (value, path, walk) => {
    if (!Array.isArray(value) || value.length === 0 || value.length > MOST_VALUES)
      throw new Fault(path, `must be an array of 1 to ${MOST_VALUES} items`);
    value.forEach((item, index) => check(item, [...path, index], walk));
  };

const nested =
  (check: Check): Check =>
  (value, path, walk) => {
    if (walk.depth === MOST_NESTING) throw new Fault(path, `is nested deeper than ${MOST_NESTING} levels`);
    check(value, path, { ...walk, depth: walk.depth + 1 });
  };

function operator(
  allowed: Record<string, Check>,
  name: string,
  value: unknown,
  path: Path,
  walk: Walk,
): void {
  if (!Object.hasOwn(allowed, name)) {
    const hint = name.startsWith('$') ? '' : '; name a nested field by a path such as a.b';
    throw new Fault(path, `is not one of ${Object.keys(allowed).join(', ')}${hint}`);
  }
  allowed[name]!(value, path, walk);
}

function countCondition({ count }: Walk): void {
  if (++count.conditions > MOST_CONDITIONS)
    throw new Fault([], `must have at most ${MOST_CONDITIONS} conditions`);
}

const operators: Check = (value, path, walk) => {
  for (const [name, operand] of entriesOf(value, path)) {
    countCondition(walk);
    operator(onField, name, operand, [...path, name], walk);
  }
};

const equality: Check = (value, path, walk) => {
  countCondition(walk);
  scalar(value, path, walk);
};

const query: Check = (value, path, walk) => {
  for (const [name, condition] of entriesOf(value, path)) {
    const here = [...path, name];
    if (name.startsWith('$')) operator(onQueries, name, condition, here, walk);
    else {
      checkField(name, here);
      (isObject(condition) ? operators : equality)(condition, here, walk);
    }
  }
};

function checkField(name: string, path: Path): void {
  checkText(name, path);
  for (const step of name.split('.')) {
    if (step === '') throw new Fault(path, 'must be names joined by dots');
    // The parser looks names up in plain objects.
    if (step in Object.prototype || step === ITSELF) throw new Fault(path, 'has a reserved name');
  }
}

const element: Check = (value, path, walk) =>
  (entriesOf(value, path).some(([name]) => name.startsWith('$')) ? operators : query)(value, path, walk);

const [values, queries] = [listOf(scalar), nested(listOf(query))];
const onQueries = { $and: queries, $or: queries, $nor: queries };
// prettier-ignore
const onField = {
  $eq: scalar, $ne: scalar, $gt: bound, $gte: bound, $lt: bound, $lte: bound, $in: values, $nin: values,
  $all: values, $exists: flag, $not: nested(operators), $elemMatch: nested(element),
};

export type FilterOperator = keyof typeof onField | keyof typeof onQueries;

/** Checked as it was parsed, since a record's schema would drop a `__proto__` in silence. */
export const filterSchema = z.preprocess(
  (value, context) => {
    try {
      query(value, [], { depth: 0, count: { conditions: 0 } });
      if (Buffer.byteLength(JSON.stringify(value)) > MOST_BYTES)
        throw new Fault([], `must have at most ${MOST_BYTES} bytes`);
    } catch (error) {
      if (!(error instanceof Fault)) throw error;
      context.addIssue({ code: 'custom', path: error.path, message: error.message });
    }
    return value;
  },
  z.record(z.string(), z.unknown()) as z.ZodType<Filter>,
);

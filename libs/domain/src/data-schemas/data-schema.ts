import { MissingRefError, type Ajv, type AnySchema, type ValidateFunction } from 'ajv';
import { boundedAjv, drafts, type Draft } from './bounded-ajv.js';
import { brief, describeMismatch, type Mismatch } from './mismatch.js';
import { OverBudget, WorkBudget } from './work-budget.js';

/** Compiling takes the router's time too. */
const MOST_SCHEMA_BYTES = 256 * 1024;
const ENDLESS = 'takes too much work to check; look for a $ref in the schema that loops or multiplies';

// Checks are synchronous, so one budget serves them all.
const budget = new WorkBudget();
const draftCheckers: Partial<Record<Draft, Ajv>> = {};

/** Its message completes a sentence that starts with "schema". */
export class InvalidSchema extends Error {}

/** The JSON Schema of an event type's data. */
export class DataSchema {
  private readonly validate: ValidateFunction;
  private readonly words = new Set<string>();

  /** `text` is JSON. Throws `InvalidSchema`. */
  constructor(text: string) {
    if (Buffer.byteLength(text) > MOST_SCHEMA_BYTES) throw new InvalidSchema('must be at most 256 KiB');
    const schema = JSON.parse(text, (name, value: unknown) => (this.words.add(name), value)) as AnySchema;
    budget.renew(text.length);
    this.validate = compile(schema);
    if (this.check('{}', 'data')?.fault === ENDLESS) throw new InvalidSchema(ENDLESS);
  }

  /** `root` is what to call the value. The answer never quotes it. */
  check(json: string, root: string): Mismatch | undefined {
    const value: unknown = JSON.parse(json);
    budget.renew(json.length);
    try {
      if (this.validate(value)) return undefined;
    } catch (error) {
      if (error instanceof OverBudget || error instanceof RangeError) return { field: root, fault: ENDLESS };
      // Whatever goes wrong here would go wrong again, and hold up the records behind.
      return { field: root, fault: 'could not be checked' };
    }
    return describeMismatch(this.validate.errors!, value, root, this.words);
  }
}

function compile(schema: AnySchema): ValidateFunction {
  try {
    if (typeof schema === 'object' && schema.$async) throw new InvalidSchema('must not use $async');
    // Each has an Ajv to itself, so that schemas can share an `$id` and cannot refer to each other.
    return boundedAjv(draftOf(schema), budget, { knowsDraft: false }).compile(schema) as ValidateFunction;
  } catch (error) {
    if (error instanceof InvalidSchema) throw error;
    if (error instanceof OverBudget || error instanceof RangeError) throw new InvalidSchema(ENDLESS);
    if (error instanceof MissingRefError) {
      throw new InvalidSchema('has a $ref to something outside itself; put what it needs in $defs');
    }
    throw new InvalidSchema(`cannot be used: ${brief((error as Error).message)}`);
  }
}

/** The draft that the schema names, or else the newest that it is valid in. */
function draftOf(schema: AnySchema): Draft {
  const named: unknown = typeof schema === 'object' ? schema.$schema : undefined;
  const candidates = (Object.keys(drafts) as Draft[]).filter(
    (draft) => named === undefined || (typeof named === 'string' && named.includes(draft)),
  );
  let fault = 'must name draft-07 or 2020-12 as its $schema, or none';
  for (const draft of candidates) {
    const ajv = (draftCheckers[draft] ??= boundedAjv(draft, budget, { knowsDraft: true }));
    if (ajv.validate(drafts[draft].uri, schema)) return draft;
    const { instancePath, message } = ajv.errors![0]!;
    fault = `is not valid JSON Schema: ${brief(`${instancePath} ${message}`)}`;
  }
  throw new InvalidSchema(fault);
}

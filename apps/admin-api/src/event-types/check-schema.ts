import { DataSchema, InvalidSchema } from '#domain/data-schemas/data-schema.js';
import { Problem } from '../problems/problem.js';

/** Refuses a schema that intake could not use, and an example that it would reject. Both are JSON text. */
export function checkSchema(schema: string, example: string | undefined): void {
  const compiled = compile(schema);
  const mismatch = example === undefined ? undefined : compiled.check(example, 'example');
  if (mismatch) throw Problem.inField(mismatch.field, mismatch.fault);
}

function compile(schema: string): DataSchema {
  try {
    return new DataSchema(schema);
  } catch (error) {
    throw error instanceof InvalidSchema ? Problem.inField('schema', error.message) : error;
  }
}

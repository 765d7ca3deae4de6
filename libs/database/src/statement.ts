import type { QueryResultRow } from 'pg';
import { binaryArray, type SqlType } from './binary-arrays.js';
import type { Queryable } from './database.js';

/** Gives a statement its parameters. Each method returns the SQL that stands for one part of the input. */
export class Parameters<Input> {
  readonly readers: ((input: Input) => unknown)[] = [];

  value(type: string, read: (input: Input) => unknown): string {
    return `$${this.readers.push(read)}::${type}`;
  }

  array(type: SqlType, read: (input: Input) => readonly unknown[]): string {
    return this.value(`${type}[]`, (input) => binaryArray(type, read(input)));
  }

  /** Objects as a table with a column for each field named, and `ordinal` counting from 1. */
  table<Row>(
    alias: string,
    read: (input: Input) => readonly Row[],
    fields: { [Field in keyof Row]?: SqlType },
  ): string {
    const columns = Object.entries(fields) as [keyof Row & string, SqlType][];
    const arrays = columns.map(([field, type]) =>
      this.array(type, (input) => read(input).map((row) => row[field])),
    );
    const names = columns.map(([field]) => `"${field}"`);
    return `unnest(${arrays.join(', ')}) with ordinality ${alias} (${names.join(', ')}, ordinal)`;
  }
}

/** A statement that each connection prepares once, under its name. */
export function statement<Input, Row extends QueryResultRow>(
  name: string,
  write: (parameters: Parameters<Input>) => string,
): (database: Queryable, input: Input) => Promise<Row[]> {
  const parameters = new Parameters<Input>();
  const text = write(parameters);
  return async (database, input) => {
    const values = parameters.readers.map((read) => read(input));
    return (await database.query<Row>({ name, text, values })).rows;
  };
}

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
    return this.value(`${type}[]`, (input) => {
      const values = read(input);
      // Encoded as it is sent. pg keeps its parameters until the answer, and so past the young generation.
      return { toPostgres: () => binaryArray(type, values) };
    });
  }

  /**
   * Objects as a table, with `ordinal` counting from 1. A column is a field of that name, or has a function
   * that reads it.
   */
  table<Row>(
    alias: string,
    read: (input: Input) => readonly Row[],
    fields: { [Field in keyof Row]?: SqlType },
    derived: Record<string, [SqlType, (row: Row) => unknown]> = {},
  ): string {
    const plain = Object.entries(fields) as [keyof Row & string, SqlType][];
    const columns = [
      ...plain.map(([name, type]) => [name, [type, (row: Row) => row[name]]] as const),
      ...Object.entries(derived),
    ].map(([name, [type, valueOf]]) => ({
      name,
      array: this.array(type, (input) => read(input).map(valueOf)),
    }));
    // In the select list, unnest streams. After "from" it would first copy each array into a table of its own.
    const unnested = columns.map(({ name, array }) => `unnest(${array}) as "${name}"`);
    return `(select ${unnested.join(', ')}, generate_series(1, cardinality(${columns[0]!.array})) as ordinal) ${alias}`;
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

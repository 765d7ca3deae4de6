export class RawJson {
  // Keeps the compiler from taking a plain object with a `text` for one.
  readonly [Symbol.toStringTag] = 'RawJson';

  constructor(readonly text: string) {}
}

/** JSON text that reaches receivers byte for byte. It may be the whole of `data`, or any value inside it. */
export const rawJson = (text: string): RawJson => new RawJson(text);

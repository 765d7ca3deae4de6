export class RawJson {
  // Makes the type nominal, so that a plain object with a `text` is not taken for one.
  declare private readonly brand: never;

  constructor(readonly text: string) {}
}

/** JSON text that reaches receivers byte for byte. It may be the whole of `data`, or any value inside it. */
export const rawJson = (text: string): RawJson => new RawJson(text);

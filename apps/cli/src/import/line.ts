export interface Line {
  line: number;
  /** Its fields. Throws a `Problem` if this line alone cannot be read. */
  read(): unknown;
}

/** A fault after which the rest of the input makes no sense. */
export class UnreadableFrom extends Error {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

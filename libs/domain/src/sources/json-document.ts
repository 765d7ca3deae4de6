import { unreadable, type Rejection } from '../event.js';
import { childSpans, members, skipSpace, valueEnd, withoutByteOrderMark, type Span } from '../json-spans.js';
import { checkJson } from '../json-syntax.js';

const OPEN_BRACKET = 0x5b;

/** Why a record cannot be mapped. Not an `Error`, as a topic full of them should not cost a stack each. */
export class Unmappable {
  constructor(readonly why: Rejection) {}

  static field(field: string, fault: string): Unmappable {
    return new Unmappable({ reason: 'INVALID_FIELD', field, message: `${field} ${fault}` });
  }
}

/** Valid JSON, whose parts are found as the bytes that they were written in. */
export class JsonDocument {
  private readonly children = new Map<number, [string, Span][]>();

  private constructor(private readonly json: Buffer) {}

  static parse(bytes: Buffer | null): JsonDocument | Unmappable {
    if (!bytes) return new Unmappable({ reason: 'INVALID_JSON', message: 'The record has no value' });
    const json = withoutByteOrderMark(bytes);
    try {
      checkJson(json);
      return new JsonDocument(json);
    } catch (error) {
      return new Unmappable(unreadable(error as Error));
    }
  }

  /** `field` is what is being looked for. */
  find(steps: readonly string[], field: string): Buffer | undefined | Unmappable {
    try {
      return this.follow(steps, field);
    } catch (error) {
      return new Unmappable(unreadable(error as Error));
    }
  }

  private follow(steps: readonly string[], field: string): Buffer | undefined | Unmappable {
    let start = skipSpace(this.json, 0);
    let end = steps.length === 0 ? valueEnd(this.json, start) : start;
    for (const step of steps) {
      let found: Span | undefined;
      for (const [name, span] of this.childrenAt(start)) {
        if (name !== step) continue;
        // Parsers disagree on which of two equal names counts, so one could send data to the wrong workspace.
        if (found) return Unmappable.field(field, 'is given twice');
        found = span;
      }
      if (!found) return undefined;
      ({ start, end } = found);
    }
    return this.json.subarray(start, end);
  }

  private childrenAt(start: number): [string, Span][] {
    let named = this.children.get(start);
    if (!named) {
      const spans = childSpans(this.json, start);
      named =
        this.json[start] === OPEN_BRACKET
          ? spans.map((span, index) => [String(index), span])
          : members(this.json, spans);
      this.children.set(start, named);
    }
    return named;
  }
}

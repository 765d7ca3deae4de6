import { MAX_NESTING } from '#domain/json-spans.js';
import { InvalidEventError } from './errors.js';
import { RawJson } from './raw-json.js';

type Path = (string | number)[];

/**
 * As `JSON.stringify`, but it writes a bigint's digits and raw JSON's text, and refuses what that would
 * silently turn into `null` or `{}`. A property that is `undefined` is an absent one.
 */
export function exactJson(given: unknown, path: Path = []): string {
  const value = hasToJson(given) && !isInvalidDate(given) ? given.toJSON() : given;
  switch (typeof value) {
    case 'string':
    case 'boolean':
      return JSON.stringify(value);
    case 'bigint':
      return value.toString();
    case 'number':
      return Number.isFinite(value) ? String(value) : refuse(path, `is ${value}, which JSON cannot hold`);
    case 'object':
      return value === null ? 'null' : objectJson(value, path);
    default:
      return refuse(path, `is ${value === undefined ? value : `a ${typeof value}`}, which JSON cannot hold`);
  }
}

function objectJson(value: object, path: Path): string {
  if (value instanceof RawJson) return checkedText(value, path);
  if (path.length > MAX_NESTING) {
    refuse(path.slice(0, 1), `contains itself, or is nested deeper than ${MAX_NESTING} levels`);
  }
  if (Array.isArray(value)) {
    return `[${Array.from(value, (item, index) => exactJson(item, [...path, index])).join()}]`;
  }
  if (isInvalidDate(value)) refuse(path, 'is an invalid Date');
  // A Map, a Set, a Promise or an Error keeps its content where JSON does not look.
  const kind = Object.prototype.toString.call(value).slice('[object '.length, -1);
  if (kind !== 'Object') refuse(path, `is of type ${kind}, which JSON cannot hold`);

  const members = Object.entries(value)
    .filter(([, member]) => member !== undefined)
    .map(([name, member]) => `${JSON.stringify(name)}:${exactJson(member, [...path, name])}`);
  return `{${members.join()}}`;
}

/** Checked alone, since text such as `1,"workspace":"other"` would be valid where it is put. */
function checkedText({ text }: RawJson, path: Path): string {
  if (typeof text !== 'string' || /\p{Cs}/u.test(text)) refuse(path, 'must be valid Unicode text');
  try {
    JSON.parse(text);
  } catch {
    refuse(path, 'is not valid JSON');
  }
  return text;
}

function hasToJson(value: unknown): value is { toJSON(): unknown } {
  return typeof value === 'object' && typeof (value as { toJSON?: unknown } | null)?.toJSON === 'function';
}

const isInvalidDate = (value: object) => value instanceof Date && Number.isNaN(value.getTime());

function refuse(path: Path, fault: string): never {
  const steps = path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
  const field = steps.join('').slice(1) || undefined;
  throw new InvalidEventError(`${field ?? 'The event'} ${fault}`, field);
}

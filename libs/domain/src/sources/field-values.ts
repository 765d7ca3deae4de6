import { isUtf8 } from 'node:buffer';
import { JsonDocument, Unmappable } from './json-document.js';
import type { Found } from './record-view.js';

/** As milliseconds this is in 1973, and as seconds in the year 5138. */
const LEAST_EPOCH_MS = 1e11;

/** A number keeps its digits. Null and empty text count as missing. */
export function textOf(found: Found, field: string): string | undefined | Unmappable {
  if (!found || found instanceof Unmappable) return found;
  if ('plain' in found) {
    return isUtf8(found.plain)
      ? found.plain.toString() || undefined
      : Unmappable.field(field, 'is not UTF-8 text');
  }
  const json = found.json.toString();
  if (json[0] === '"') return (JSON.parse(json) as string) || undefined;
  if (json === 'null') return undefined;
  return /^[-\d]/.test(json) ? json : Unmappable.field(field, 'must be a string or a number');
}

export function dataOf(found: Found): Buffer | undefined | Unmappable {
  if (!found || found instanceof Unmappable) return found;
  if ('json' in found) return found.json;
  const document = JsonDocument.parse(found.plain);
  return document instanceof Unmappable
    ? Unmappable.field('data', 'must be JSON')
    : document.find([], 'data');
}

/** Turns seconds or milliseconds since 1970 into RFC 3339, and leaves other text alone. */
export function withEpochAsText(time: string): string {
  if (!/^\d+(\.\d+)?$/.test(time)) return time;
  const number = Number(time);
  return new Date(Math.round(number < LEAST_EPOCH_MS ? number * 1000 : number)).toJSON() ?? time;
}

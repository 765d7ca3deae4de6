/** Turns the text of a CSV file's cells into the values that a line of JSON would have. */
import { lineFields } from '../../../admin-api/src/import/import-line.js';
import { Problem } from '../../../admin-api/src/problems/problem.js';

const plain = (name: string) => name.toLowerCase().replace(/[^\p{L}\d]/gu, '');

const fieldsByName = new Map([
  ...lineFields.map((field) => [plain(field), field] as const),
  ['workspaceid', 'workspace'],
  ['endpointurl', 'url'],
  ['webhookurl', 'url'],
  ['signingsecret', 'secret'],
  ['events', 'eventTypes'],
]);

/** `Event types`, `event_types` and `EVENTTYPES` are one column. */
export const fieldOfColumn = (name: string): string | undefined => fieldsByName.get(plain(name));

const truths = new Map([
  ...['true', 't', 'yes', 'y', '1'].map((word) => [word, true] as const),
  ...['false', 'f', 'no', 'n', '0'].map((word) => [word, false] as const),
]);

type Reader = (text: string, field: string) => unknown;

const json: Reader = (text, field) => {
  try {
    return JSON.parse(text);
  } catch {
    throw Problem.inField(field, 'must be JSON');
  }
};
const listOf =
  (item: (text: string) => unknown): Reader =>
  (text, field) =>
    text.startsWith('[') ? json(text, field) : (text.match(/[^\s,;|]+/g) ?? []).map(item);
// `1.000` is a thousand or one, so it stays text, which the schema refuses.
const wholeNumber: Reader = (text) => (/^\d+([.,]0{1,2})?$/.test(text) ? parseInt(text) : text);
const upperCase: Reader = (text) => text.toUpperCase();

const readers: Record<string, Reader> = {
  eventTypes: listOf((pattern) => pattern),
  members: listOf((email) => ({ email, role: 'ADMIN' })),
  headers: json,
  auth: json,
  filter: json,
  maxInFlight: wholeNumber,
  rateLimit: wholeNumber,
  endpointLimit: wholeNumber,
  ordered: (text) => truths.get(text.toLowerCase()) ?? text,
  status: upperCase,
  workspaceStatus: upperCase,
  format: (text) => text.toLowerCase(),
  locale: (text) =>
    text.toLowerCase().replace(/[-_](\w+)$/, (_, region: string) => `-${region.toUpperCase()}`),
};

/** An empty cell leaves its field out. */
export function fieldsOfRow(columns: (string | undefined)[], cells: string[]): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const [index, text] of cells.entries()) {
    if (!text) continue;
    const field = columns[index];
    if (!field)
      throw Problem.inField(`cell ${index + 1}`, 'has no column name; quote cells that hold the separator');
    if (/^\d([.,]\d+)?E\+\d+$/.test(text)) {
      throw Problem.inField(field, 'is a number that a spreadsheet has rounded; format the column as text');
    }
    const read = readers[field];
    fields[field] = read ? read(text, field) : text;
  }
  return fields;
}

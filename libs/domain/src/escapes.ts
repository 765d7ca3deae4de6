/** Text here holds one byte in each character, so that positions count bytes and broken UTF-8 hides nothing. */
export const asBytes = (text: string): string => Buffer.from(text).toString('latin1');

interface Escaping {
  pattern: RegExp;
  decode: (escape: string) => string;
}

const namedEntities: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const escapings: Escaping[] = [
  {
    // JSON. A pair of surrogates is decoded as one.
    pattern: /\\u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}|\\u[\da-fA-F]{4}|\\["\\/bfnrt]|\\'/g,
    decode: (escape) => (escape === "\\'" ? "'" : asBytes(JSON.parse(`"${escape}"`) as string)),
  },
  {
    pattern: /%[\da-f]{2}|\+/gi,
    decode: (escape) => (escape === '+' ? ' ' : String.fromCharCode(Number.parseInt(escape.slice(1), 16))),
  },
  {
    pattern: /&(?:amp|lt|gt|quot|apos|#\d{1,6}|#x[\da-fA-F]{1,5});/g,
    decode: (escape) =>
      namedEntities[escape.slice(1, -1)] ?? asBytes(String.fromCodePoint(Number(`0${escape.slice(2, -1)}`))),
  },
];

/** A text with some of its escaping undone. */
export interface Reading {
  text: string;
  /** Where a position in this text lies in the original. */
  origin(position: number): number;
}

/** The text itself, and what it says with up to two layers of JSON, URL or HTML escaping undone. */
export function readingsOf(text: string): Reading[] {
  const plain: Reading = { text, origin: (position) => position };
  if (!/[\\%+&]/.test(text)) return [plain];
  const once = unescapings(plain);
  return [plain, ...once, ...once.flatMap(unescapings)];
}

function unescapings(outer: Reading): Reading[] {
  return escapings.flatMap(({ pattern, decode }) => {
    const text = outer.text.replace(pattern, decode);
    if (text === outer.text) return [];
    // Worked out only once a secret is found, which is rare.
    let origins: number[] | undefined;
    const origin = (position: number) =>
      outer.origin((origins ??= originsOf(outer.text, pattern, decode))[position]!);
    return { text, origin };
  });
}

function originsOf(escaped: string, pattern: RegExp, decode: Escaping['decode']): number[] {
  const origins: number[] = [];
  let at = 0;
  for (const { 0: escape, index } of escaped.matchAll(pattern)) {
    while (at < index) origins.push(at++);
    for (let left = decode(escape).length; left > 0; left--) origins.push(index);
    at += escape.length;
  }
  while (at <= escaped.length) origins.push(at++);
  return origins;
}

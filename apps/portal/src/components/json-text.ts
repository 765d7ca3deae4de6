import { createScanner, findNodeAtLocation, parseTree, type JSONPath, type Node } from 'jsonc-parser';

export interface Token {
  text: string;
  kind?: 'key' | 'string' | 'number' | 'keyword';
}

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Indents valid JSON, up to about `limit` characters. Values are copied, never parsed, so `10.50` stays. */
export function layOut(json: string, limit: number): { tokens: Token[]; isCut: boolean } {
  const scanner = createScanner(json, true);
  const tokens: Token[] = [];
  let [depth, length, previous] = [0, 0, ''];

  for (scanner.scan(); scanner.getTokenLength() > 0; scanner.scan()) {
    const text = json.slice(scanner.getTokenOffset(), scanner.getPosition());
    const closes = text === '}' || text === ']';
    const followsOpening = previous === '{' || previous === '[';
    if (followsOpening) depth++;
    if (closes) depth--;
    const startsLine = previous === ',' || closes !== followsOpening;
    const space = startsLine ? `\n${'  '.repeat(depth)}` : previous === ':' ? ' ' : '';
    if (text === ':') tokens.at(-1)!.kind = 'key';

    const shown = (space + text).slice(0, limit - length);
    tokens.push({ text: shown, kind: kindOf(text) });
    length += space.length + text.length;
    if (length > limit) return { tokens, isCut: true };
    previous = text;
  }
  return { tokens, isCut: false };
}

function kindOf(text: string): Token['kind'] {
  if (text.startsWith('"')) return 'string';
  if (/^[-\d]/.test(text)) return 'number';
  return /^[a-z]/.test(text) ? 'keyword' : undefined;
}

/** Finds the own text of values in a JSON document. */
export function textsIn(json: string): (...path: JSONPath) => string | undefined {
  const root: Node | undefined = parseTree(json);
  return (...path) => {
    const node = root && findNodeAtLocation(root, path);
    return node && json.slice(node.offset, node.offset + node.length);
  };
}

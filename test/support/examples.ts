import { readFileSync } from 'node:fs';

export const ROOT = new URL('../../', import.meta.url);

/** The fenced blocks of one language on a page, such as `docs/api.md`. */
export function examplesOf(page: string, language: string): string[] {
  const text = readFileSync(new URL(page, ROOT), 'utf8');
  const blocks = [...text.matchAll(/^```(\w+)\n(.*?)^```$/gms)].filter((match) => match[1] === language);
  if (blocks.length === 0) throw new Error(`${page} has no ${language} example`);
  return blocks.map((match) => match[2]!);
}

import { Header } from '@nestjs/common';

/** For a route that answers with text from `jsonText`. */
export const AnswersJsonText = (): MethodDecorator => Header('content-type', 'application/json');

/** An object with `fields`, and then `texts`, which are JSON already and would change if they were parsed. */
export function jsonText(fields: object, texts: Record<string, string | null | undefined>): string {
  const members = Object.entries(texts).map(([name, text]) => `"${name}":${text ?? 'null'}`);
  return `{${[JSON.stringify(fields).slice(1, -1), ...members].filter(Boolean).join(',')}}`;
}

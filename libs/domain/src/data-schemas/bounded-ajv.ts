import { Ajv, type CodeOptions } from 'ajv';
import { Ajv2020 } from 'ajv/dist/2020.js';
import formats from 'ajv-formats';
import { RE2JS } from 're2js';
import { valueKeywords } from './value-keywords.js';
import type { WorkBudget } from './work-budget.js';

export const drafts = {
  '2020-12': { uri: 'https://json-schema.org/draft/2020-12/schema', Validator: Ajv2020 },
  'draft-07': { uri: 'http://json-schema.org/draft-07/schema', Validator: Ajv },
};
export type Draft = keyof typeof drafts;

/** An Ajv whose checks end within the budget. It knows no schema but the draft's own, if that. */
export function boundedAjv(draft: Draft, budget: WorkBudget, { knowsDraft }: { knowsDraft: boolean }): Ajv {
  const ajv = new drafts[draft].Validator({
    meta: knowsDraft,
    validateSchema: false,
    // JSON Schema ignores the keywords and formats that it does not know.
    strict: false,
    logger: false,
    ownProperties: true,
    inlineRefs: false,
    code: { regExp: linearPatterns(budget), optimize: false },
  });
  formats.default(ajv, { keywords: false });
  // The expression for `url`, which no draft defines, backtracks without bound.
  ajv.addFormat('url', formats.default.get('uri'));
  for (const definition of valueKeywords(budget))
    ajv.removeKeyword(definition.keyword).addKeyword(definition);
  budget.meter(ajv);
  return ajv;
}

function linearPatterns(budget: WorkBudget): CodeOptions['regExp'] {
  const compile = (pattern: string) => {
    const expression = compilePattern(pattern);
    return {
      test: (text: string) => (budget.spend(1 + text.length), expression.test(text)),
      // Ajv tells patterns apart by this.
      toString: () => pattern,
    };
  };
  return Object.assign(compile, { code: 're2js' });
}

function compilePattern(pattern: string): RE2JS {
  try {
    return RE2JS.compile(RE2JS.translateRegExp(pattern));
  } catch (error) {
    throw new Error(
      `a pattern must be valid and have no lookaround or backreference (${(error as Error).message})`,
    );
  }
}

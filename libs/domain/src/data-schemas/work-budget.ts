import { _, type Ajv, type KeywordCxt } from 'ajv';

const BASE_STEPS = 1_000_000;
const STEPS_PER_BYTE = 20;
const CHARACTERS_PER_STEP = 16;
/** The keywords that go through all of an object's members. */
const SCANS_MEMBERS = /.Properties$|^propertyNames$|^const$|^enum$/;

export class OverBudget extends Error {}

/**
 * Bounds a check by the size of its data, since a few `$ref`s can make the work exponential. It counts
 * steps and not time, so that a busy machine rejects nothing that an idle one accepts.
 */
export class WorkBudget {
  private steps = 0;

  renew(bytes: number): void {
    this.steps = BASE_STEPS + STEPS_PER_BYTE * bytes;
  }

  spend(steps: number): void {
    this.steps -= steps;
    if (this.steps < 0) throw new OverBudget();
  }

  /** Makes the code that Ajv writes for each keyword pay before it runs. */
  meter(ajv: Ajv): void {
    const charge = (value: unknown, scansMembers: boolean, steps: number) =>
      this.spend(steps + width(value, scansMembers));

    for (const keyword of Object.keys(ajv.RULES.all)) {
      const definition = ajv.getKeyword(keyword);
      if (typeof definition !== 'object' || !('code' in definition)) continue;
      const { code } = definition;
      definition.code = (context: KeywordCxt, ruleType?: string) => {
        const { gen, data, schema } = context;
        const steps = 1 + Math.ceil(width(schema, true) / 8);
        // Ajv copies its list of `errors` as it adds those of a reference.
        const cost = /ref$/i.test(keyword) ? _`${steps} + errors` : steps;
        gen.code(
          _`${gen.scopeValue('func', { ref: charge })}(${data}, ${SCANS_MEMBERS.test(keyword)}, ${cost})`,
        );
        code.call(definition, context, ruleType);
      };
    }
  }
}

function width(value: unknown, countsMembers: boolean): number {
  if (typeof value === 'string') return value.length / CHARACTERS_PER_STEP;
  if (Array.isArray(value)) return value.length;
  return countsMembers && typeof value === 'object' && value !== null ? Object.keys(value).length : 0;
}

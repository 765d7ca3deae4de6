import fc from 'fast-check';
import { expect, it } from 'vitest';
import { planTopics } from '#kafka/topic-plan.js';
import { Topics } from '#kafka/topics.js';
import { compareTopics } from './compare-topics.js';

const plan = planTopics(new Topics('hookrail'), { HOOKRAIL_PARTITIONS: 6, HOOKRAIL_BODY_RETENTION: 60_000 });

it('faults a retention just when it is shorter than planned, and -1 is for ever', () => {
  const retentions = fc.oneof(fc.constant(-1), fc.nat());
  const property = fc.property(fc.constantFrom(...plan), retentions, (planned, retentionMs) => {
    const actual = { ...planned, config: { ...planned.config, 'retention.ms': String(retentionMs) } };

    const isFault = compareTopics([planned], [actual]).some(({ level }) => level === 'FAULT');

    expect(isFault).toBe(retentionMs !== -1 && retentionMs < Number(planned.config['retention.ms']));
  });
  fc.assert(property, { seed: 1 });
});

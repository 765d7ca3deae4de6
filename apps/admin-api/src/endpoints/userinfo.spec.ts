import fc from 'fast-check';
import { expect, it } from 'vitest';
import { unmasked } from './unmask.js';
import { splitUserinfo, withMaskedUserinfo } from './userinfo.js';

it('gives back the URL that was stored for the masked one that was shown', () => {
  const credential = fc.string({ unit: 'grapheme' }).map(encodeURIComponent);
  fc.assert(
    fc.property(credential, credential, fc.webPath(), (username, password, path) => {
      const given = new URL(`https://${username}:${password}@example.test${path}`).href;
      const { url, userinfo } = splitUserinfo(given);
      const shown = withMaskedUserinfo(url, userinfo);

      expect(shown).toMatch(/^https:\/\/(\**:?\**@)?example\.test\//);
      expect(unmasked({ url: shown }, url, { secret: '', headers: {}, userinfo }).url).toBe(given);
    }),
    { seed: 20270104, numRuns: Number(process.env.FUZZ_RUNS ?? 200) },
  );
});

import { parse } from 'dotenv';
import { execa } from 'execa';
import { describe, expect, it } from 'vitest';
import { envFileText } from './env-file.js';

describe('the env file', () => {
  it.each(['postgres://a:b@h/d?x=1&y=2', 'ab+/c=', '~ $HOME `id` #x "y" \\n', "it's #1"])(
    'gives %s to dotenv and to a shell alike',
    async (value) => {
      const text = envFileText({ A: value });
      const { stdout } = await execa('sh', { input: `${text}printf %s "$A"` });
      expect([parse(text).A, stdout]).toEqual([value, value]);
    },
  );

  it('refuses a value that they would read differently', () => {
    expect(() => envFileText({ A: "it's $5" })).toThrow(/^A mixes quotes/);
  });
});

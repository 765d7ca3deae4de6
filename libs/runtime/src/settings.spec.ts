import { format, resolveConfig } from 'prettier';
import { expect, it } from 'vitest';
import { settingsSchema } from './settings.js';

const PAGE = new URL('../../../docs/settings.md', import.meta.url);

function defaultOf(schema): string {
  if (!schema.safeParse(undefined).success) return 'required';
  const value = String(schema.def.defaultValue ?? '');
  return value && `\`${value}\``;
}

// `npx vitest run settings --project unit --update` writes the page.
it('is what docs/settings.md lists', async () => {
  const rows = Object.entries(settingsSchema.shape).map(
    ([name, schema]) => `| \`${name}\` | ${defaultOf(schema)} | ${schema.description} |`,
  );
  const page = `# Settings

Settings come from the environment, where an empty value counts as unset. A duration is a number and a unit: \`250ms\`, \`2s\`, \`5m\`, \`1h\`, \`5d\`. A bad setting stops start-up with one message that names it.

| Setting | Default | Meaning |
| --- | --- | --- |
${rows.join('\n')}
`;
  const formatted = await format(page, { ...(await resolveConfig(PAGE)), parser: 'markdown' });
  await expect(formatted).toMatchFileSnapshot('../../../docs/settings.md');
});

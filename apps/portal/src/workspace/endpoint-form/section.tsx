import { Stack, Text, Title } from '@mantine/core';
import type { PropsWithChildren } from 'react';

export function Section({ title, text, children }: PropsWithChildren<{ title: string; text: string }>) {
  return (
    <section className="form-section">
      <div>
        <Title order={2}>{title}</Title>
        <Text size="sm" c="dimmed" mt={4}>
          {text}
        </Text>
      </div>
      <Stack>{children}</Stack>
    </section>
  );
}

/** For fields that hold code or keys. */
export const codeInput = {
  classNames: { input: 'mono' },
  spellCheck: false,
  autoComplete: 'off',
  autoCapitalize: 'off',
};

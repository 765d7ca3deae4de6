import { TextInput } from '@mantine/core';
import { codeInput, Section } from './section';
import { useFormText } from './text';
import type { SectionProps } from './values';

export function DestinationSection({ form, isNew }: SectionProps & { isNew: boolean }) {
  const t = useFormText();
  return (
    <Section title={t.destination} text={t.destinationText}>
      <TextInput
        label={t.url}
        inputMode="url"
        placeholder="https://example.com/webhooks"
        {...codeInput}
        {...form.getInputProps('url')}
      />
      <TextInput label={t.description} placeholder={t.optional} {...form.getInputProps('description')} />
      {isNew && (
        <TextInput
          label={t.secret}
          description={t.secretHint}
          {...codeInput}
          {...form.getInputProps('secret')}
        />
      )}
    </Section>
  );
}

import { NativeSelect, TextInput } from '@mantine/core';
import { Section } from './section';
import { useFormText } from './text';
import type { SectionProps } from './values';

export function CompatibilitySection({ form }: SectionProps) {
  const t = useFormText();
  const formats = Object.entries(t.formats).map(([value, label]) => ({ value, label }));
  return (
    <Section title={t.compatibility} text={t.compatibilityText}>
      <NativeSelect label={t.format} data={formats} {...form.getInputProps('format')} />
      <TextInput
        label={t.signatureProfile}
        description={t.signatureProfileHint}
        {...form.getInputProps('signatureProfile')}
      />
      <TextInput
        label={t.deliverFrom}
        description={t.deliverFromHint}
        placeholder="2027-01-02T10:00:00Z"
        {...form.getInputProps('deliverFrom')}
      />
    </Section>
  );
}

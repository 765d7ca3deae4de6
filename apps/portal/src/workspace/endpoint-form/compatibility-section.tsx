import { NativeSelect, TextInput } from '@mantine/core';
import { optionsOf } from '../../components/options';
import { Section } from './section';
import { useFormText } from './text';
import type { SectionProps } from './values';

export function CompatibilitySection({ form }: SectionProps) {
  const t = useFormText();
  return (
    <Section title={t.compatibility} text={t.compatibilityText}>
      <NativeSelect label={t.format} data={optionsOf(t.formats)} {...form.getInputProps('format')} />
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

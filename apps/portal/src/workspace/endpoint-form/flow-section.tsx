import { Checkbox, TextInput } from '@mantine/core';
import { Section } from './section';
import { useFormText } from './text';
import type { SectionProps } from './values';

export function FlowSection({ form }: SectionProps) {
  const t = useFormText();
  return (
    <Section title={t.flow} text={t.flowText}>
      <div className="fields">
        <TextInput
          type="number"
          label={t.maxInFlight}
          description={t.maxInFlightHint}
          {...form.getInputProps('maxInFlight')}
        />
        <TextInput
          type="number"
          label={t.rateLimit}
          description={t.rateLimitHint}
          {...form.getInputProps('rateLimit')}
        />
      </div>
      <Checkbox
        label={t.ordered}
        description={t.orderedHint}
        {...form.getInputProps('ordered', { type: 'checkbox' })}
      />
    </Section>
  );
}

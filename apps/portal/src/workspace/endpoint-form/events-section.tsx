import { Checkbox, Group, Input, Radio, Stack, Textarea } from '@mantine/core';
import { matchesType } from '#domain/type-patterns.js';
import { Loaded } from '../../components/states';
import { useTypeSearch } from '../catalog/search';
import { useCatalogText } from '../catalog/text';
import { useCatalog } from '../queries';
import { codeInput, Section } from './section';
import { useFormText } from './text';
import type { SectionProps } from './values';

export function EventsSection({ form }: SectionProps) {
  const t = useFormText();
  const { eventTypes } = form.values;
  const takesAll = eventTypes.includes('*');
  const others = eventTypes.filter((pattern) => pattern !== '*');
  const set = (patterns: string[]) => form.setFieldValue('eventTypes', patterns);
  return (
    <Section title={t.events} text={t.eventsText}>
      <Group role="radiogroup" aria-label={t.events} gap="xl">
        <Radio name="events" label={t.allEvents} checked={takesAll} onChange={() => set(['*', ...others])} />
        <Radio name="events" label={t.someEvents} checked={!takesAll} onChange={() => set(others)} />
      </Group>
      {!takesAll && (
        <TypePicker chosen={eventTypes} onChange={set} kept={form.getInitialValues().eventTypes} />
      )}
      {form.errors.eventTypes && (
        <Input.Error data-error tabIndex={-1}>
          {form.errors.eventTypes}
        </Input.Error>
      )}
      <Textarea
        label={t.filter}
        description={t.filterHint}
        placeholder={'{ "amount": { "$gte": 100 } }'}
        rows={3}
        resize="vertical"
        {...codeInput}
        {...form.getInputProps('filter')}
      />
    </Section>
  );
}

/** `a.*` and `a.b.*` for `a.b.c`. */
const familiesOf = (name: string) =>
  [...name.matchAll(/\./g)].map(({ index }) => `${name.slice(0, index)}.*`);

interface TypePickerProps {
  chosen: string[];
  /** Stored patterns stay on offer, though their types may have left the catalog. */
  kept: string[];
  onChange: (patterns: string[]) => void;
}

function TypePicker({ chosen, kept, onChange }: TypePickerProps) {
  const t = useFormText();
  const { noMatch } = useCatalogText();
  const search = useTypeSearch();

  function toggle(name: string) {
    const rest = chosen.filter((pattern) => !matchesType(name, pattern));
    onChange(chosen.includes(name) ? rest : [...rest, name]);
  }

  return (
    <Loaded query={useCatalog()}>
      {(types) => {
        const descriptions = new Map(types.map(({ name, description }) => [name, description]));
        const found = [...descriptions.keys(), ...kept].filter(
          (name) => name !== '*' && search.matches({ name, description: descriptions.get(name) ?? '' }),
        );
        const names = [...new Set(found.flatMap((name) => [...familiesOf(name), name]))].sort();
        return (
          <Stack gap="xs">
            {search.field}
            <Stack className="code type-picker" role="group" aria-label={t.eventTypes} gap="sm">
              {names.length === 0 && <span className="dimmed">{noMatch}</span>}
              {names.map((name) => {
                const families = familiesOf(name).filter((family) => family !== name);
                const isCovered = families.some((family) => chosen.includes(family));
                return (
                  <Checkbox
                    key={name}
                    ml={families.length * 28}
                    label={<code>{name}</code>}
                    description={descriptions.get(name) ?? (name.endsWith('.*') && t.family)}
                    checked={isCovered || chosen.includes(name)}
                    disabled={isCovered}
                    onChange={() => toggle(name)}
                  />
                );
              })}
            </Stack>
          </Stack>
        );
      }}
    </Loaded>
  );
}

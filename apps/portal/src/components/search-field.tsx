import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { useState } from 'react';

const TYPING_PAUSE_MS = 300;

interface SearchFieldProps {
  label: string;
  value: string | undefined;
  onChange: (value: string) => void;
}

/** A text filter, which applies once typing pauses. */
export function SearchField({ label, value = '', onChange }: SearchFieldProps) {
  const [draft, setDraft] = useState<string>();
  const apply = useDebouncedCallback((text: string) => onChange(text.trim()), TYPING_PAUSE_MS);
  return (
    <TextInput
      type="search"
      aria-label={label}
      placeholder={label}
      leftSection={<IconSearch size={16} aria-hidden />}
      autoCapitalize="none"
      spellCheck={false}
      value={draft ?? value}
      onChange={({ currentTarget }) => {
        setDraft(currentTarget.value);
        apply(currentTarget.value);
      }}
      onBlur={() => {
        apply.flush();
        setDraft(undefined);
      }}
    />
  );
}

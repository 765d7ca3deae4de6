import { TextInput } from '@mantine/core';
import { IconSearch } from '@tabler/icons-react';
import { useState } from 'react';
import { useCatalogText } from './text';

/** A search field, and the test of whether a type matches it. */
export function useTypeSearch() {
  const t = useCatalogText();
  const [words, setWords] = useState('');
  return {
    matches: ({ name, description }: { name: string; description: string }) =>
      `${name} ${description}`.toLowerCase().includes(words.trim().toLowerCase()),
    field: (
      <TextInput
        type="search"
        aria-label={t.search}
        placeholder={t.search}
        leftSection={<IconSearch size={16} />}
        value={words}
        onChange={({ currentTarget }) => setWords(currentTarget.value)}
        // Enter would submit a form around it.
        onKeyDown={(event) => event.key === 'Enter' && event.preventDefault()}
      />
    ),
  };
}

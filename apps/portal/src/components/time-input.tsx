import { TextInput, type TextInputProps } from '@mantine/core';
import { useState } from 'react';

type TimeInputProps = Omit<TextInputProps, 'value' | 'onChange'> & {
  /** Both in UTC, while the field shows the reader's time zone. */
  value: string | undefined;
  onChange: (time: string | undefined) => void;
};

export function TimeInput({ value, onChange, ...props }: TimeInputProps) {
  const [draft, setDraft] = useState<string>();
  return (
    <TextInput
      type="datetime-local"
      max="9999-12-31T23:59"
      value={draft ?? (value && toLocal(new Date(value))) ?? ''}
      onChange={({ currentTarget: { value: typed } }) => {
        setDraft(typed);
        onChange(typed ? new Date(typed).toJSON() : undefined);
      }}
      onBlur={() => setDraft(undefined)}
      {...props}
    />
  );
}

const toLocal = (date: Date) =>
  new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16);

import { TextInput, type TextInputProps } from '@mantine/core';

type TimeInputProps = Omit<TextInputProps, 'value' | 'onChange'> & {
  /** Both in UTC, while the field shows the reader's time zone. */
  initial: string | undefined;
  onChange: (time: string | undefined) => void;
};

export function TimeInput({ initial, onChange, ...props }: TimeInputProps) {
  return (
    <TextInput
      type="datetime-local"
      max="9999-12-31T23:59"
      defaultValue={initial && toLocal(new Date(initial))}
      onChange={({ currentTarget: { value } }) => onChange(value ? new Date(value).toJSON() : undefined)}
      {...props}
    />
  );
}

const toLocal = (date: Date) =>
  new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16);

import { ActionIcon, Button, Group, Input, TextInput } from '@mantine/core';
import { IconPlus, IconTrash } from '@tabler/icons-react';
import { codeInput, Section } from './section';
import { useFormText } from './text';
import type { SectionProps } from './values';

const MOST_HEADERS = 10;

export function HeadersSection({ form }: SectionProps) {
  const t = useFormText();
  const { headers } = form.values;
  return (
    <Section title={t.headers} text={t.headersText}>
      {headers.map((_, index) => (
        <Group key={index} gap="xs" align="flex-start" wrap="nowrap">
          <TextInput
            flex={1}
            aria-label={t.headerName}
            placeholder={t.headerName}
            {...codeInput}
            {...form.getInputProps(`headers.${index}.name`)}
          />
          <TextInput
            flex={1}
            aria-label={t.headerValue}
            placeholder={t.headerValue}
            {...codeInput}
            {...form.getInputProps(`headers.${index}.value`)}
          />
          <ActionIcon
            size={36}
            aria-label={t.removeHeader}
            onClick={() => form.removeListItem('headers', index)}
          >
            <IconTrash size={16} />
          </ActionIcon>
        </Group>
      ))}
      {form.errors.headers && (
        <Input.Error data-error tabIndex={-1}>
          {form.errors.headers}
        </Input.Error>
      )}
      <div>
        <Button
          variant="default"
          leftSection={<IconPlus size={16} />}
          disabled={headers.length >= MOST_HEADERS}
          onClick={() => form.insertListItem('headers', { name: '', value: '' })}
        >
          {t.addHeader}
        </Button>
      </div>
    </Section>
  );
}

import { ActionIcon } from '@mantine/core';
import { useClipboard } from '@mantine/hooks';
import { IconCheck, IconCopy } from '@tabler/icons-react';
import { useCommonText } from '../i18n/common';

export function CopyButton({ value }: { value: string }) {
  const t = useCommonText();
  const { copy, copied } = useClipboard();
  const label = copied ? t.copied : t.copy;
  // Browsers offer no clipboard to a page that came over plain HTTP.
  if (!isSecureContext) return null;
  return (
    <ActionIcon aria-label={label} title={label} onClick={() => copy(value)}>
      {copied ? <IconCheck size={16} /> : <IconCopy size={16} />}
    </ActionIcon>
  );
}

export function Copyable({ value }: { value: string }) {
  return (
    <span className="copyable">
      <code>{value}</code>
      <CopyButton value={value} />
    </span>
  );
}

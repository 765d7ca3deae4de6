import { ActionIcon, Button, Group, SegmentedControl, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { memo, useMemo, useState } from 'react';
import { useCommonText } from '../i18n/common';
import { CopyButton } from './copy';
import { isJson, layOut } from './json-text';

const PREVIEW_LENGTH = 20_000;

/** Pieces that the browser lays out only once they scroll into view. They end after a comma where they can. */
const PIECE = /[^]{1,8000}$|[^]{4000,8000}[,\n]|[^]{1,8000}/gu;

/** A body, exactly as it was sent. Of a large one only the start is laid out, until the reader asks. */
export const CodeBlock = memo(function CodeBlock({ text, label }: { text: string; label: string }) {
  const t = useCommonText().code;
  const [view, setView] = useState<'formatted' | 'raw' | 'all'>('formatted');
  const layout = useMemo(() => (isJson(text) ? layOut(text, PREVIEW_LENGTH) : undefined), [text]);
  const formatted = view === 'formatted' ? layout : undefined;
  const isCut = formatted ? formatted.isCut : view !== 'all' && text.length > PREVIEW_LENGTH;

  function content() {
    if (view === 'all')
      return text.match(PIECE)?.map((piece, index) => (
        <span key={index} className="code-piece">
          {piece}
        </span>
      ));
    if (!formatted) return text.slice(0, PREVIEW_LENGTH);
    return formatted.tokens.map(({ text, kind }, index) =>
      kind ? (
        <span key={index} data-kind={kind}>
          {text}
        </span>
      ) : (
        text
      ),
    );
  }

  return (
    <div className="code">
      <Group className="code-bar" gap={4} wrap="nowrap">
        <Text size="xs" fw={600} c="dimmed" flex={1} lh={1.2}>
          {label}
        </Text>
        {layout && (
          <SegmentedControl
            size="xs"
            aria-label={label}
            value={formatted ? 'formatted' : 'raw'}
            onChange={setView}
            data={[
              { value: 'formatted', label: t.formatted },
              { value: 'raw', label: t.raw },
            ]}
          />
        )}
        <CopyButton value={text} />
        <ActionIcon
          aria-label={t.download}
          title={t.download}
          onClick={() => download(text, layout ? 'body.json' : 'body.txt')}
        >
          <IconDownload size={16} />
        </ActionIcon>
      </Group>
      <pre tabIndex={0} role="group" aria-label={label}>
        {content()}
      </pre>
      {isCut && (
        <Group className="panel-footer" justify="space-between">
          <Text size="xs" c="dimmed">
            {t.cut}
          </Text>
          <Button size="compact-xs" variant="default" onClick={() => setView('all')}>
            {t.showAll}
          </Button>
        </Group>
      )}
    </div>
  );
});

function download(text: string, name: string) {
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

import { Button, Group } from '@mantine/core';
import { useLocation, useSearchParams } from 'react-router';
import { useCommonText } from '../i18n/common';

/** Moves through the pages of `usePagedQuery`. Cursors lead only forward, so history keeps the way back. */
export function Pager({ nextCursor }: { nextCursor: string | null }) {
  const t = useCommonText();
  const [search, setSearch] = useSearchParams();
  const trail = (useLocation().state as { trail?: string[] } | null)?.trail ?? [];
  const cursor = search.get('cursor');
  if (!cursor && !nextCursor) return null;

  function go(to: string | null | undefined, nextTrail: string[]) {
    const next = new URLSearchParams(search);
    if (to) next.set('cursor', to);
    else next.delete('cursor');
    setSearch(next, { state: { trail: nextTrail } });
  }

  return (
    <Group className="panel-footer" justify="flex-end" gap="xs">
      <Button
        size="xs"
        variant="default"
        disabled={!cursor}
        onClick={() => go(trail.at(-1), trail.slice(0, -1))}
      >
        {cursor && trail.length === 0 ? t.newest : t.newer}
      </Button>
      <Button
        size="xs"
        variant="default"
        disabled={!nextCursor}
        onClick={() => go(nextCursor, [...trail, cursor ?? ''])}
      >
        {t.older}
      </Button>
    </Group>
  );
}

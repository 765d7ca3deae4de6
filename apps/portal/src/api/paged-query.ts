import { keepPreviousData, useQuery, type QueryKey } from '@tanstack/react-query';
import { useSearchParams } from 'react-router';
import { POLL_MS } from './query-client';

export interface Page<Row> {
  data: Row[];
  nextCursor: string | null;
}

const PAGE_SIZE = 25;

/** One polled page of a list. Its cursor is in the address, so that it can be bookmarked. */
export function usePagedQuery<Rows extends Page<unknown>>(
  key: QueryKey,
  fetchPage: (paging: { cursor?: string; limit: number }) => Promise<Rows>,
) {
  const cursor = useSearchParams()[0].get('cursor') ?? undefined;
  return useQuery({
    queryKey: [...key, cursor],
    queryFn: () => fetchPage({ cursor, limit: PAGE_SIZE }),
    placeholderData: keepPreviousData,
    refetchInterval: POLL_MS,
  });
}

/** Every row of a short list. */
export async function allPages<Row>(
  fetchPage: (paging: { cursor?: string; limit: number }) => Promise<Page<Row>>,
): Promise<Row[]> {
  const rows: Row[] = [];
  let cursor: string | undefined;
  do {
    const page = await fetchPage({ cursor, limit: 250 });
    rows.push(...page.data);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return rows;
}

import { useRef } from 'react';
import { useSearchParams } from 'react-router';
import { api, type Request } from '../../api/client';
import type { Delivery } from '../../api/generated/types.gen';
import { asNoMatch } from '../../api/no-match';
import { usePagedQuery, type Page } from '../../api/paged-query';
import { queryClient } from '../../api/query-client';

type Filters = NonNullable<Request<'GET /deliveries'>['query']>;

const list = (query: Filters) => api('GET /deliveries', { query }).catch(asNoMatch);

/**
 * A polled page of the log. While the reader is in `table`, its rows are kept current but stay where they
 * are, and newer ones wait behind `showNewer`.
 */
export function useLogQuery(filters: Filters) {
  const table = useRef<HTMLDivElement>(null);
  const wantsNewer = useRef(false);
  const key = ['deliveries', filters];
  const cursor = useSearchParams()[0].get('cursor') ?? undefined;

  async function fetchPage(paging: Filters): Promise<Page<Delivery> & { hasNewer?: boolean }> {
    const top = queryClient.getQueryData<Page<Delivery>>([...key, cursor])?.data[0];
    const holds = top && !cursor && !wantsNewer.current && isBeingRead(table.current);
    wantsNewer.current = false;
    const newest = await list({ ...filters, ...paging });
    if (!holds || !newest.data[0] || newest.data[0].createdAt <= top.createdAt) return newest;
    const until = new Date(Date.parse(top.createdAt) + 1).toISOString();
    return { ...(await list({ ...filters, ...paging, until })), hasNewer: true };
  }

  const query = usePagedQuery(key, fetchPage);

  function showNewer() {
    wantsNewer.current = true;
    void query.refetch();
    table.current?.closest('section')?.scrollIntoView();
  }

  return { query, table, showNewer };
}

const isBeingRead = (table: HTMLElement | null) =>
  table !== null && (table.matches(':hover, :focus-within') || table.getBoundingClientRect().top < 0);

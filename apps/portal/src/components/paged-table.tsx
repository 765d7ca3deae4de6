import type { UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Page } from '../api/paged-query';
import { DataTable, type Column } from './data-table';
import { Pager } from './pager';
import { Loaded } from './states';

interface PagedTableProps<Row> {
  label: string;
  query: UseQueryResult<Page<Row>>;
  columns: Column<Row>[];
  href?: (row: Row) => string;
  empty: ReactNode;
}

/** The page that `usePagedQuery` has read, and the way to the others. */
export function PagedTable<Row extends { id: string }>({ query, empty, ...table }: PagedTableProps<Row>) {
  return (
    <Loaded query={query}>
      {({ data, nextCursor }) => (
        <>
          {data.length === 0 ? empty : <DataTable {...table} rows={data} rowKey={({ id }) => id} />}
          <Pager nextCursor={nextCursor} />
        </>
      )}
    </Loaded>
  );
}

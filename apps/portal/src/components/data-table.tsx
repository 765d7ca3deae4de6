import { Table } from '@mantine/core';
import type { MouseEvent, ReactNode } from 'react';
import { Link, useNavigate } from 'react-router';

export interface Column<Row> {
  header: string;
  cell: (row: Row) => ReactNode;
  align?: 'right';
}

interface DataTableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  rowKey: (row: Row) => string;
  /** Where a row leads. Its first cell becomes the link, for the keyboard. */
  href?: (row: Row) => string;
}

/** On a phone, each row becomes a card. */
export function DataTable<Row>({ label, columns, rows, rowKey, href }: DataTableProps<Row>) {
  const navigate = useNavigate();

  function open(event: MouseEvent, to: string) {
    const isOwnClick = !(event.target as Element).closest('a, button');
    if (isOwnClick && !getSelection()?.toString()) void navigate(to);
  }

  return (
    <div className="data-table">
      <Table aria-label={label} highlightOnHover={Boolean(href)}>
        <Table.Thead>
          <Table.Tr>
            {columns.map(({ header, align }) => (
              <Table.Th key={header} scope="col" data-align={align}>
                {header}
              </Table.Th>
            ))}
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {rows.map((row) => (
            <Table.Tr
              key={rowKey(row)}
              data-link={href && ''}
              onClick={href && ((event) => open(event, href(row)))}
            >
              {columns.map(({ header, cell, align }, index) => (
                <Table.Td key={header} data-label={header} data-align={align}>
                  {href && index === 0 ? (
                    <Link className="row-link" to={href(row)}>
                      {cell(row)}
                    </Link>
                  ) : (
                    cell(row)
                  )}
                </Table.Td>
              ))}
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

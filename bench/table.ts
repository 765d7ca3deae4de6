export type Figures = Record<string, number>;

/** Figures that most workloads have. Each has a column, and the others share the last. */
const COLUMNS = ['per second', 'ratio', 'CPU µs', 'CPU over spread', 'peak MB'];
const OTHERS_WIDTH = 70;

export const rounded = (value: number): number =>
  value >= 100 ? Math.round(value) : Number(value.toPrecision(value < 1 ? 2 : 3));

function rowsOf(workload: string, figures: Figures): string[][] {
  const lines = [''];
  for (const [name, value] of Object.entries(figures).filter(([name]) => !COLUMNS.includes(name))) {
    const text = `${name}: ${rounded(value)}; `;
    if (lines.at(-1)!.length + text.length > OTHERS_WIDTH) lines.push(text);
    else lines[lines.length - 1] += text;
  }
  const cells = [
    workload,
    ...COLUMNS.map((name) => (name in figures ? String(rounded(figures[name]!)) : '')),
  ];
  return lines.map((line, index) => [...cells.map((cell) => (index === 0 ? cell : '')), line.slice(0, -2)]);
}

export function asTable(results: Map<string, Figures>): string {
  const head = ['workload', ...COLUMNS, 'other figures'];
  const rows = [head, ...[...results].flatMap(([workload, figures]) => rowsOf(workload, figures))];
  const widths = head.map((_, column) => Math.max(...rows.map((row) => row[column]!.length)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join(' │ ')
        .trimEnd(),
    )
    .join('\n');
}

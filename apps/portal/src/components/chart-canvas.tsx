import { Bar, CartesianGrid, ComposedChart, Line, Tooltip, XAxis, YAxis } from 'recharts';
import type { Tone } from './status';

export interface ChartProps {
  label: string;
  kind: 'bars' | 'lines';
  /** Oldest first. `time` is in milliseconds, and each series has its value under its key. */
  points: ({ time: number } & Record<string, number | null>)[];
  series: { key: string; label: string; tone: Tone }[];
  formatTick: (time: number) => string;
  formatTime: (time: number) => string;
  formatValue: (value: number) => string;
}

const axis = {
  axisLine: false,
  tickLine: false,
  tick: { fill: 'var(--mantine-color-dimmed)', fontSize: 12 },
};

export default function ChartCanvas({ label, kind, points, series, ...formats }: ChartProps) {
  return (
    <ComposedChart
      responsive
      width="100%"
      height="100%"
      data={points}
      aria-label={label}
      margin={{ top: 8, right: 8 }}
    >
      <CartesianGrid vertical={false} stroke="var(--line)" />
      <XAxis {...axis} dataKey="time" tickFormatter={formats.formatTick} minTickGap={40} />
      <YAxis
        {...axis}
        width="auto"
        allowDecimals={false}
        tickFormatter={(value: number) => formats.formatValue(value).replace(' ', '\u00a0')}
      />
      <Tooltip
        isAnimationActive={false}
        cursor={{ stroke: 'var(--mantine-color-default-border)' }}
        contentStyle={{
          background: 'var(--surface)',
          borderColor: 'var(--line)',
          borderRadius: 8,
          fontSize: 13,
        }}
        itemStyle={{ color: 'var(--mantine-color-text)', padding: 0 }}
        labelFormatter={(time) => formats.formatTime(Number(time))}
        formatter={(value) => formats.formatValue(Number(value))}
      />
      {series.map(({ key, label: name, tone }) => {
        const color = `var(--${tone}-mark)`;
        const shared = { dataKey: key, name, isAnimationActive: false };
        return kind === 'bars' ? (
          <Bar key={key} {...shared} stackId="all" fill={color} maxBarSize={24} />
        ) : (
          <Line
            key={key}
            {...shared}
            stroke={color}
            strokeWidth={2}
            dot={{ r: points.length > 60 ? 1 : 2, fill: color }}
          />
        );
      })}
    </ComposedChart>
  );
}

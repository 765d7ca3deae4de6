import { Skeleton } from '@mantine/core';
import { lazy, Suspense } from 'react';
import type { ChartProps } from './chart-canvas';

const ChartCanvas = lazy(() => import('./chart-canvas'));

/** Stacked bars or lines over time. The chart library is fetched when the first one shows. */
export function Chart(props: ChartProps) {
  return (
    <div>
      <div className="chart">
        <Suspense fallback={<Skeleton h="100%" />}>
          <ChartCanvas {...props} />
        </Suspense>
      </div>
      <ul className="legend">
        {props.series.map(({ key, label, tone }) => (
          <li key={key} data-tone={tone}>
            {label}
          </li>
        ))}
      </ul>
    </div>
  );
}

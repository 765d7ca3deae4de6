import { SegmentedControl } from '@mantine/core';
import { useFilters } from '../components/pager';
import { useOverviewText } from './text/overview';

/** The stretch of time on show, which is kept in the address, and the control that changes it. */
export function useSpanSwitch<Span extends string>(labels: Record<Span, string>, usual: NoInfer<Span>) {
  const { values, set } = useFilters('span');
  const span = values.span && Object.hasOwn(labels, values.span) ? (values.span as Span) : usual;
  const control = (
    <SegmentedControl
      aria-label={useOverviewText().period}
      value={span}
      onChange={(chosen) => set({ span: chosen === usual ? null : chosen })}
      data={Object.entries<string>(labels).map(([value, label]) => ({ value, label }))}
    />
  );
  return [span, control] as const;
}

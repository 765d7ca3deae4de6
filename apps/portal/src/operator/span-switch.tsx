import { SegmentedControl } from '@mantine/core';
import { useFilters } from '../components/filters';
import { optionsOf } from '../components/options';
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
      data={optionsOf(labels)}
    />
  );
  return [span, control] as const;
}

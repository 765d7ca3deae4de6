import type { Icon } from '@tabler/icons-react';
import { IconAlertCircle, IconAlertTriangle, IconCircleCheck, IconInfoCircle } from '@tabler/icons-react';
import type { PropsWithChildren, ReactNode } from 'react';

export type Tone = 'good' | 'warning' | 'bad' | 'info' | 'neutral';

export function Status({ tone, children }: PropsWithChildren<{ tone: Tone }>) {
  return (
    <span className="status" data-tone={tone}>
      {children}
    </span>
  );
}

const icons: Record<Tone, Icon> = {
  good: IconCircleCheck,
  warning: IconAlertTriangle,
  bad: IconAlertCircle,
  info: IconInfoCircle,
  neutral: IconInfoCircle,
};

export function Banner(props: PropsWithChildren<{ tone: Tone; title?: string; action?: ReactNode }>) {
  const ToneIcon = icons[props.tone];
  return (
    <div className="banner" data-tone={props.tone} role={props.tone === 'bad' ? 'alert' : 'status'}>
      <ToneIcon size={20} aria-hidden />
      <div className="banner-text">
        {props.title && <strong>{props.title}</strong>}
        {props.children}
      </div>
      {props.action}
    </div>
  );
}

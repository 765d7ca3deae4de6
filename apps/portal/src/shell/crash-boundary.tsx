import { Button } from '@mantine/core';
import { IconAlertTriangle } from '@tabler/icons-react';
import { Component, type PropsWithChildren } from 'react';
import { useCommonText } from '../i18n/common';
import { Doorstep } from './doorstep';

/** Also catches a lazy page whose file an upgrade has replaced. */
export class CrashBoundary extends Component<PropsWithChildren> {
  override state = { hasCrashed: false };

  static getDerivedStateFromError = () => ({ hasCrashed: true });

  override render() {
    return this.state.hasCrashed ? <Crashed /> : this.props.children;
  }
}

function Crashed() {
  const t = useCommonText();
  return (
    <Doorstep icon={IconAlertTriangle} title={t.crashed} text={t.crashedText}>
      <Button onClick={() => location.reload()}>{t.reload}</Button>
    </Doorstep>
  );
}

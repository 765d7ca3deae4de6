import { Button } from '@mantine/core';
import { Copyable } from '../../components/copy';
import { Dialog, DialogActions } from '../../components/dialog';
import { Banner } from '../../components/status';
import { useSecretText } from './text';

export function SecretDialog({ secret, onClose }: { secret: string; onClose: () => void }) {
  const t = useSecretText();
  return (
    <Dialog title={t.title} size="lg" onClose={onClose} closeOnClickOutside={false} closeOnEscape={false}>
      <Banner tone="warning" title={t.once}>
        {t.use}
      </Banner>
      <div className="code secret">
        <Copyable value={secret} />
      </div>
      <DialogActions>
        <Button onClick={onClose}>{t.saved}</Button>
      </DialogActions>
    </Dialog>
  );
}

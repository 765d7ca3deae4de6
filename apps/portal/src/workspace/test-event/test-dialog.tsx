import { Anchor, Button, Checkbox, NativeSelect, Text } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'react-router';
import { matchesType } from '#domain/type-patterns.js';
import { api } from '../../api/client';
import type { Endpoint } from '../../api/generated/types.gen';
import { CodeBlock } from '../../components/code-block';
import { Dialog, DialogActions } from '../../components/dialog';
import { ActionError, Loaded } from '../../components/states';
import { Banner } from '../../components/status';
import { useCommonText } from '../../i18n/common';
import { useFormat } from '../../i18n/format';
import { useFailureText } from '../deliveries/outcome';
import { useDeliveryText } from '../deliveries/text';
import { isFinished, useCatalog, useDelivery } from '../queries';
import { useWorkspaceText } from '../text';
import { useTestText } from './text';

export function TestDialog({
  endpoint: { id, eventTypes, format },
  onClose,
}: {
  endpoint: Endpoint;
  onClose: () => void;
}) {
  const t = useTestText();
  const { eventType } = useWorkspaceText();
  const { close } = useCommonText();
  const catalog = useCatalog();
  const names = catalog.data?.map(({ name }) => name) ?? [];
  const [chosen, setChosen] = useState<string>();
  const type =
    chosen ?? names.find((name) => eventTypes.some((pattern) => matchesType(pattern, name))) ?? names[0];
  const [confirm, setConfirm] = useState(false);
  const isRaw = format === 'raw';
  const send = useMutation({
    mutationFn: () => api('POST /endpoints/{id}/test', { path: { id }, body: { type, confirm } }),
  });

  return (
    <Dialog title={t.title} size="lg" onClose={onClose}>
      <Text size="sm">{t.text}</Text>
      <Loaded query={catalog}>
        {() =>
          type && (
            <NativeSelect
              label={eventType}
              data={names}
              value={type}
              onChange={(event) => setChosen(event.currentTarget.value)}
            />
          )
        }
      </Loaded>
      {isRaw && (
        <Checkbox
          label={t.confirmRaw}
          checked={confirm}
          onChange={(event) => setConfirm(event.currentTarget.checked)}
        />
      )}
      <ActionError error={send.error} />
      {send.data && <Result id={send.data.id} />}
      <DialogActions>
        <Button variant="default" onClick={onClose}>
          {close}
        </Button>
        <Button disabled={isRaw && !confirm} loading={send.isPending} onClick={() => send.mutate()}>
          {t.send}
        </Button>
      </DialogActions>
    </Dialog>
  );
}

function Result({ id }: { id: string }) {
  const t = useTestText();
  const { responseBody } = useDeliveryText();
  const format = useFormat();
  const describe = useFailureText();
  const { data: delivery, error } = useDelivery(id);
  if (!delivery || !isFinished(delivery))
    return error ? <ActionError error={error} /> : <Banner tone="info">{t.waiting}</Banner>;

  const succeeded = delivery.status === 'SUCCEEDED';
  return (
    <>
      <Banner tone={succeeded ? 'good' : 'bad'} title={succeeded ? t.succeeded : t.failed}>
        {succeeded ? `HTTP ${delivery.responseStatus}` : describe(delivery)}
        {delivery.durationMs !== null && ` · ${format.duration(delivery.durationMs)}`}
        {' · '}
        <Anchor component={Link} to={`/deliveries/${id}`} inherit c="inherit" underline="always">
          {t.view}
        </Anchor>
      </Banner>
      {delivery.responseBody && <CodeBlock label={responseBody} text={delivery.responseBody} />}
    </>
  );
}

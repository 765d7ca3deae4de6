import { Group } from '@mantine/core';
import type { Endpoint } from '../../api/generated/types.gen';
import { Status } from '../../components/status';
import { useEndpointText } from './text';

const tones = { ACTIVE: 'good', FAILING: 'warning', PAUSED: 'neutral', DISABLED_FAILING: 'bad' } as const;

export function Health({
  endpoint: { status, failingSince },
}: {
  endpoint: Pick<Endpoint, 'status' | 'failingSince'>;
}) {
  const state = status === 'ACTIVE' && failingSince ? 'FAILING' : status;
  return <Status tone={tones[state]}>{useEndpointText().states[state]}</Status>;
}

export function Tags({ names, most = Infinity }: { names: string[]; most?: number }) {
  return (
    <Group gap={4}>
      {names.slice(0, most).map((name) => (
        <code key={name} className="tag">
          {name}
        </code>
      ))}
      {names.length > most && <span className="tag">+{names.length - most}</span>}
    </Group>
  );
}

export function Subscriptions({ endpoint, most }: { endpoint: Endpoint; most?: number }) {
  const t = useEndpointText();
  return endpoint.eventTypes.includes('*') ? t.allEvents : <Tags names={endpoint.eventTypes} most={most} />;
}

import { useEndpoints } from './queries';
import { useWorkspaceText } from './text';

export function EndpointName({ id }: { id: string }) {
  const t = useWorkspaceText();
  const { data } = useEndpoints();
  return data ? (data.find((endpoint) => endpoint.id === id)?.url ?? t.deletedEndpoint) : id;
}

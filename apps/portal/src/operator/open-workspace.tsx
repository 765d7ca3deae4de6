import { Anchor, VisuallyHidden } from '@mantine/core';
import { IconExternalLink } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { useEffect, type PropsWithChildren } from 'react';
import { Link, useSearchParams } from 'react-router';
import { PORTAL_PATH } from '../api/addresses';
import { api } from '../api/client';
import { ErrorState, Loading, NotFound } from '../components/states';
import { useCanManage } from '../session/session';
import { useWorkspacesText } from './text/workspaces';

/** A tab holds one token, so a workspace gets a tab of its own. `opener` lets that one start signed in. */
export function WorkspaceLink(props: PropsWithChildren<{ workspace: string; endpoint?: string }>) {
  const { workspace, endpoint } = props;
  const search = new URLSearchParams({ workspace, ...(endpoint && { endpoint }) });
  return (
    <Anchor
      component={Link}
      to={`/operator/open?${search.toString()}`}
      target="_blank"
      rel="opener"
      className="workspace-link"
      inherit
      fw={500}
    >
      {props.children}
      <IconExternalLink size={14} aria-hidden />
      <VisuallyHidden> {useWorkspacesText().newTab}</VisuallyHidden>
    </Anchor>
  );
}

/** Trades this tab's operator key for a session in the workspace that the address names. */
export function OpenWorkspace() {
  const [search] = useSearchParams();
  const id = search.get('workspace') ?? '';
  const endpoint = search.get('endpoint');
  const scope = useCanManage() ? 'webhooks:manage' : 'webhooks:read';
  const session = useQuery({
    queryKey: ['open-workspace', id],
    queryFn: () => api('POST /workspaces/{id}/portal-sessions', { path: { id }, body: { scopes: [scope] } }),
    enabled: id !== '',
    staleTime: Infinity,
    gcTime: 0,
  });
  const url = session.data?.url;
  useEffect(() => {
    if (!url) return;
    // The link's own origin is the public one, which the operator may not be using.
    const path = endpoint ? `endpoints/${encodeURIComponent(endpoint)}` : '';
    location.replace(`${PORTAL_PATH}/${path}${new URL(url).hash}`);
  }, [url, endpoint]);

  if (!id) return <NotFound />;
  return session.error ? <ErrorState query={session} /> : <Loading />;
}

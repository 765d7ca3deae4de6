import { skipToken, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api } from '../../api/client';
import type { Job } from '../../api/generated/types.gen';
import { queryClient, WATCH_MS } from '../../api/query-client';

/** By arrival time. */
export interface Span {
  since?: string;
  until?: string;
}

interface JobOrder {
  endpointId: string;
  kind: Job['kind'];
  span: Span;
}

export async function startJob({ endpointId: id, kind, span }: JobOrder, dryRun = false): Promise<Job> {
  if (kind !== 'catchUp')
    return api(`POST /endpoints/{id}/${kind}`, { path: { id }, body: { ...span, dryRun } });
  return (await api('POST /endpoints/{id}/enable', { path: { id }, body: { catchUp: true, dryRun } })).job!;
}

/** Follows a job until it ends. */
export const useJob = (started: Job | undefined) =>
  useQuery({
    queryKey: ['job', started?.id],
    queryFn: started ? () => api('GET /jobs/{id}', { path: { id: started.id } }) : skipToken,
    initialData: started,
    refetchInterval: ({ state }) => state.data?.status === 'RUNNING' && WATCH_MS,
  });

/** Counts what a job would send. */
export function useDryRun(order: JobOrder) {
  const start = useQuery({
    queryKey: ['dry run', order],
    queryFn: () => startJob(order, true),
    staleTime: 'static',
    gcTime: 0,
  });
  const { data: job, error } = useJob(start.data);
  const id = start.data?.id;

  // An endpoint may have only a few jobs running, so a count that nobody waits for is stopped.
  useEffect(
    () => () => {
      if (!id || queryClient.getQueryData<Job>(['job', id])?.status !== 'RUNNING') return;
      api('POST /jobs/{id}/cancel', { path: { id } }).catch(() => {});
    },
    [id],
  );
  return { job, error: start.error ?? error };
}

export const sendsAnything = ({ counts }: Job) =>
  counts.recovered + counts.replayed + counts.broughtForward > 0;

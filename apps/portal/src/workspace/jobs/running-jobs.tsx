import { useQuery } from '@tanstack/react-query';
import { api } from '../../api/client';
import { POLL_MS, WATCH_MS } from '../../api/query-client';
import { Panel } from '../../components/page';
import { JobProgress } from './job-views';
import { useJobText } from './text';

/** A job goes on after its dialog has closed. */
export function RunningJobs({ endpointId: id }: { endpointId: string }) {
  const t = useJobText();
  const { data: jobs } = useQuery({
    queryKey: ['running jobs', id],
    async queryFn() {
      const { data } = await api('GET /endpoints/{id}/jobs', { path: { id } });
      return data.filter(({ status, dryRun }) => status === 'RUNNING' && !dryRun);
    },
    refetchInterval: ({ state }) => (state.data?.length ? WATCH_MS : POLL_MS),
  });
  return jobs?.map((job) => (
    <Panel key={job.id} title={t.kinds[job.kind].title}>
      <JobProgress job={job} />
    </Panel>
  ));
}

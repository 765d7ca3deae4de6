import { useQuery } from '@tanstack/react-query';
import { api, apiText, type Answer } from '../api/client';
import type { Delivery } from '../api/generated/types.gen';
import { allPages } from '../api/paged-query';
import { POLL_MS, WATCH_MS } from '../api/query-client';
import { textsIn } from '../components/json-text';

export const useEndpoints = () =>
  useQuery({
    queryKey: ['endpoints'],
    queryFn: () => allPages((query) => api('GET /endpoints', { query })),
    refetchInterval: POLL_MS,
  });

export const useEndpoint = (id: string) =>
  useQuery({
    queryKey: ['endpoint', id],
    queryFn: () => api('GET /endpoints/{id}', { path: { id } }),
    refetchInterval: POLL_MS,
  });

/** In order of name. Each example is its own text. */
export const useCatalog = () =>
  useQuery({
    queryKey: ['catalog'],
    staleTime: 60_000,
    async queryFn() {
      const types = await allPages(async (query) => {
        const text = await apiText('GET /event-types', { query });
        const { data, nextCursor } = JSON.parse(text) as Answer<'GET /event-types'>;
        const textAt = textsIn(text);
        const exact = data.map(({ name, description, schema }, index) => ({
          name,
          description,
          example: textAt('data', index, 'example')!,
          schema: schema === null ? undefined : textAt('data', index, 'schema'),
        }));
        return { data: exact, nextCursor };
      });
      return types.sort((a, b) => (a.name < b.name ? -1 : 1));
    },
  });

export const isFinished = ({ status }: Delivery) => ['SUCCEEDED', 'FAILED', 'CANCELLED'].includes(status);

/** Whether an outcome is about to come. One that is long overdue is held, by a pause or a backlog. */
function isUnderWay({ status, nextAttemptAt }: Delivery): boolean {
  return (
    status === 'SENDING' ||
    (nextAttemptAt !== null && Math.abs(Date.parse(nextAttemptAt) - Date.now()) < POLL_MS)
  );
}

export const useDelivery = (id: string) =>
  useQuery({
    queryKey: ['delivery', id],
    queryFn: () => api('GET /deliveries/{id}', { path: { id } }),
    refetchInterval: ({ state: { data } }) =>
      data && (isUnderWay(data) || (data.isTest && !isFinished(data))) ? WATCH_MS : POLL_MS,
  });

/** An event's id may hold any character, which a query carries more safely than a path. */
export const eventPath = (id: string) => `/events/view?id=${encodeURIComponent(id)}`;

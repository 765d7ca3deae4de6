import { MutationCache, QueryClient } from '@tanstack/react-query';
import { ApiError } from './client';

export const POLL_MS = 10_000;

/** While the reader watches something happen. */
export const WATCH_MS = 1000;

const mayPass = (error: Error) =>
  error instanceof ApiError && (error.status === 0 || error.status === 429 || error.status >= 500);

export const queryClient: QueryClient = new QueryClient({
  defaultOptions: {
    // The API may be on a network that the browser does not count as being online.
    queries: { networkMode: 'always', retry: (failures, error) => failures < 2 && mayPass(error) },
    // An answer may hold a secret, which is not to outlive its dialog.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
  // Any change may show on any page, and only what is on screen is fetched again.
  mutationCache: new MutationCache({ onSettled: () => void queryClient.invalidateQueries() }),
});

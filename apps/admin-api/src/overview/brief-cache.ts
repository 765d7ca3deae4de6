import { LRUCache } from 'lru-cache';

const TTL_MS = 3000;

/** Lets all who ask for the same thing within a few seconds share one reading. */
export function briefly<Answer, Query = void>(
  read: (query: Query) => Promise<Answer>,
): (query: Query) => Promise<Answer> {
  const cache = new LRUCache<string, { answer: Answer }, { query: Query }>({
    max: 100,
    ttl: TTL_MS,
    // A reading that is pushed out while it runs still answers those who wait for it.
    ignoreFetchAbort: true,
    fetchMethod: async (_key, _stale, { context }) => ({ answer: await read(context.query) }),
  });
  return async (query) => (await cache.forceFetch(JSON.stringify([query]), { context: { query } })).answer;
}

import { ApiError } from './client';
import type { Page } from './paged-query';

/** The API refuses a filter that no id could match. To the reader, that is a search with no result. */
export function asNoMatch(error: unknown): Page<never> {
  const field = error instanceof ApiError ? error.problem?.errors?.[0]?.field : undefined;
  if (!field || field === 'cursor') throw error;
  return { data: [], nextCursor: null };
}

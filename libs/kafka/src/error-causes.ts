/** kafkajs buries the reason under its retries. */
export function rootCause(error: unknown): Error & { type?: string } {
  let cause = error as Error;
  while (cause.cause instanceof Error) cause = cause.cause;
  return cause;
}

/** The broker's own name for an error, such as `UNKNOWN_TOPIC_OR_PARTITION`. */
export const protocolErrorType = (error: unknown): string | undefined => rootCause(error).type;

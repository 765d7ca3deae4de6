/** Says in one line why a send to `topic` failed. kafkajs buries the reason under its retries. */
export function describePublishFailure(error: unknown, brokers: readonly string[], topic: string): string {
  let cause = error as Error & { type?: string };
  while (cause.cause instanceof Error) cause = cause.cause;
  if (cause.type === 'UNKNOWN_TOPIC_OR_PARTITION') {
    return `Kafka has no topic ${topic}; run \`hookrail migrate\`, or check the topic prefix`;
  }
  const what = cause.name === 'KafkaJSProtocolError' ? 'refused the write' : 'cannot be reached';
  return `Kafka at ${brokers.join(',')} ${what} (${cause.message || cause.name})`;
}

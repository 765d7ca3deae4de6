import { protocolErrorType, rootCause } from './error-causes.js';

const RECORD_REFUSALS = ['MESSAGE_TOO_LARGE', 'RECORD_LIST_TOO_LARGE', 'INVALID_RECORD'];
const REFUSALS: Record<string, string> = {
  KafkaJSProtocolError: 'refused the write',
  KafkaJSSASLAuthenticationError: 'refused the login',
};

/** Says in one line why a send to `topic` failed. */
export function describePublishFailure(error: unknown, brokers: readonly string[], topic: string): string {
  const cause = rootCause(error);
  if (cause.type === 'UNKNOWN_TOPIC_OR_PARTITION') {
    return `Kafka has no topic ${topic}; run \`hookrail migrate\`, or check the topic prefix`;
  }
  const what = REFUSALS[cause.name] ?? 'cannot be reached';
  return `Kafka at ${brokers.join(',')} ${what} (${cause.message || cause.name})`;
}

/** Whether Kafka objects to the records themselves, and may well take others. */
export const isRecordRefusal = (error: unknown): boolean =>
  RECORD_REFUSALS.includes(protocolErrorType(error) ?? '');

import { execa } from 'execa';

export interface TopicRecord {
  partition: number;
  offset: number;
  ts: number;
  key: string | null;
  payload: string | null;
  /** Names and values in turn. */
  headers?: string[];
}

/** Everything on a topic, as a client that we did not write sees it. */
export async function readTopic(brokers: string, topic: string): Promise<TopicRecord[]> {
  const { stdout } = await execa(
    'kcat',
    ['-C', '-b', brokers, '-t', topic, '-e', '-q', '-J', '-X', 'fetch.wait.max.ms=20'],
    { lines: true },
  );
  return stdout.map((line) => JSON.parse(line));
}

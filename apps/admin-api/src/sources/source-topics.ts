import { Injectable } from '@nestjs/common';
import { Cluster } from '#kafka/cluster.js';
import { protocolErrorType } from '#kafka/error-causes.js';
import type { FetchedRecord } from '#kafka/fetched-records.js';
import type { StoredPosition } from '#kafka/offsets.js';
import { extentsOf, latestRecords, startPositions, type Extent } from '#kafka/source-topics.js';
import { reportFault } from '#runtime/log.js';
import { Problem } from '../problems/problem.js';

const missing = () => Problem.inField('topic', 'must be a topic that exists, and that Hookrail may read');

/** What the API asks Kafka about a source's topic, with its refusals as problems. */
@Injectable()
export class SourceTopics {
  constructor(private readonly cluster: Cluster) {}

  start(topic: string, fromMs: number | undefined): Promise<StoredPosition[]> {
    return this.look(topic, fromMs, (extents) => startPositions(this.cluster, topic, extents));
  }

  latest(topic: string, count: number): Promise<FetchedRecord[]> {
    return this.look(topic, undefined, (extents) => latestRecords(this.cluster, topic, extents, count));
  }

  private async look<Result>(
    topic: string,
    fromMs: number | undefined,
    use: (extents: Extent[]) => Promise<Result>,
  ): Promise<Result> {
    if (this.cluster.topics.isOwn(topic) || topic.startsWith('__')) {
      throw Problem.inField('topic', "must not be one of Hookrail's or Kafka's own topics");
    }
    try {
      const extents = await extentsOf(this.cluster, topic, fromMs);
      if (extents) return await use(extents);
    } catch (error) {
      if (protocolErrorType(error) === 'TOPIC_AUTHORIZATION_FAILED') throw missing();
      reportFault("Cannot look into a source's topic", error);
      throw new Problem('SERVICE_UNAVAILABLE', 'Kafka did not answer about the topic; nothing was changed');
    }
    throw missing();
  }
}

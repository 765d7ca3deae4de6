import type { Database } from '#database/database.js';
import { loadSources, type StoredSource } from '#database/statements/sources.js';
import { RecordMapper } from '#domain/sources/record-mapper.js';
import type { Cluster } from '#kafka/cluster.js';
import type { FetchedRecord } from '#kafka/fetched-records.js';
import type { ReadRecord } from '../batch-plan.js';
import type { Feed } from '../feed.js';
import { StoredOffsets } from '../stored-offsets.js';

/** One source's mapping and position. Nothing expires: storing a batch checks the source's version. */
export class SourceFeed implements Feed {
  readonly offsets: StoredOffsets;
  /** For good, since the records after that were not stored. */
  isGone = false;
  private mapper: RecordMapper;

  constructor(
    private readonly database: Database,
    cluster: Cluster,
    public source: StoredSource,
  ) {
    this.offsets = new StoredOffsets(database, cluster, source);
    this.mapper = new RecordMapper(source.mapping);
  }

  read(record: FetchedRecord): ReadRecord['content'] {
    const { notBeforeMs } = this.source;
    return notBeforeMs !== null && record.timestamp < notBeforeMs
      ? { isIgnored: true }
      : this.mapper.read(record);
  }

  async reload(): Promise<boolean> {
    const source = (await loadSources(this.database.general)).find(({ id }) => id === this.source.id);
    if (!source) this.isGone = true;
    if (!source || this.isGone) return false;
    this.source = source;
    this.mapper = new RecordMapper(source.mapping);
    return true;
  }
}

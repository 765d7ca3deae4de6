import type { StoredSource } from '#database/statements/sources.js';
import type { FetchedRecord } from '#kafka/fetched-records.js';
import type { ReadRecord } from './batch-plan.js';
import type { StoredOffsets } from './stored-offsets.js';

/** Where the router's records come from: the events topic, or a source. */
export interface Feed {
  readonly offsets: StoredOffsets;
  readonly source?: StoredSource;
  read(record: FetchedRecord): ReadRecord['content'];
  /** Loads a source that has changed. False if it is gone. */
  reload?(): Promise<boolean>;
}

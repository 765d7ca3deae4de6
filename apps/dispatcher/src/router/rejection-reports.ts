import type { NewRejection } from '#database/statements/store-batch.js';
import { boundedLog } from '#runtime/bounded-log.js';
import { metrics } from '../metrics.js';

const logRejection = boundedLog('warn', 'A record was rejected');

/** The message stays in the database, as it may name parts of the record. */
export function reportRejections(rejections: NewRejection[]): void {
  for (const { id, reason, topic, partition, offset, workspace, eventId, type } of rejections) {
    metrics.rejections.inc({ reason });
    logRejection({
      rejectionId: id,
      reason,
      topic,
      partition,
      offset,
      workspaceId: workspace,
      eventId,
      type,
    });
  }
}

/** Loads kafkajs, and mends faults of its last release (2.2.4) on the way. */
import { createRequire } from 'node:module';
import type * as KafkaJs from 'kafkajs';
import { withoutAborted } from './aborted-records.js';

const require = createRequire(import.meta.url);

// This has to come before kafkajs itself is loaded, which keeps a reference to the function.
const abortedFilter = require.resolve('kafkajs/src/consumer/filterAbortedMessages');
require(abortedFilter);
require.cache[abortedFilter]!.exports = withoutAborted;

// Every idle connection would otherwise set a timer about 900 times a second.
const { prototype: requestQueue } = require('kafkajs/src/network/requestQueue') as {
  prototype: { pending: unknown[]; scheduleCheckPendingRequests: () => void };
};
const scheduleCheck = requestQueue.scheduleCheckPendingRequests;
requestQueue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheck.call(this);
};

export const kafkajs = require('kafkajs') as typeof KafkaJs;

/** Loads kafkajs, and mends faults of its last release (2.2.4) on the way. */
import { createRequire } from 'node:module';
import type * as KafkaJs from 'kafkajs';
import { withoutAborted } from './aborted-records.js';
import { decodeRecordBatches } from './record-batches.js';

const require = createRequire(import.meta.url);

/** This has to come before kafkajs itself is loaded, which keeps references to the functions. */
function replace(module: string, exports: unknown): void {
  require(module);
  require.cache[require.resolve(module)]!.exports = exports;
}

replace('kafkajs/src/consumer/filterAbortedMessages', withoutAborted);
replace('kafkajs/src/protocol/requests/fetch/v4/decodeMessages', decodeRecordBatches);

// Every idle connection would otherwise set a timer about 900 times a second.
const { prototype: requestQueue } = require('kafkajs/src/network/requestQueue') as {
  prototype: { pending: unknown[]; scheduleCheckPendingRequests: () => void };
};
const scheduleCheck = requestQueue.scheduleCheckPendingRequests;
requestQueue.scheduleCheckPendingRequests = function () {
  if (this.pending.length > 0) scheduleCheck.call(this);
};

// Admin calls start by listing all topics, which would fail while any partition of the cluster has no leader.
const metadata = require('kafkajs/src/protocol/requests/metadata') as {
  protocol: (at: { version: number }) => (asked: { topics: string[] }) => { response: object };
};
const { protocol } = metadata;
metadata.protocol = (at) => (asked) => {
  const call = protocol(at)(asked);
  if (asked.topics.length > 0) return call;
  return { ...call, response: { ...call.response, parse: (answer: unknown) => Promise.resolve(answer) } };
};

export const kafkajs = require('kafkajs') as typeof KafkaJs;

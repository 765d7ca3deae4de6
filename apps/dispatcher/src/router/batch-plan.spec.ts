import { expect, it } from 'vitest';
import { Catalog } from '#domain/catalog.js';
import { readEvent } from '#domain/event.js';
import { BatchPlan } from './batch-plan.js';

it('rejects an event whose only time is a timestamp in nanoseconds', () => {
  const workspaces = new Map([['a', { id: 'a', version: 1, exists: true, isDeleted: false, endpoints: [] }]]);
  const plan = new BatchPlan(
    { catalog: new Catalog([{ name: 'b', schema: null }]), catalogVersion: 1, workspaces },
    [],
  );
  const value = Buffer.from('{"workspace":"a","type":"b","data":1}');

  for (const timestamp of [1.8e18, 1.8e12]) {
    plan.add({
      record: { topic: 't', partition: 0, offset: 0, timestamp, key: null, value },
      content: readEvent(value),
    });
  }
  expect(plan.rejections).toMatchObject([{ message: expect.stringContaining('timestamp') }]);
  expect(plan.events).toMatchObject([{ occurredAtMs: 1.8e12 }]);
});

import { expect, it } from 'vitest';
import { withoutAborted } from './aborted-records.js';

it('drops aborted records when a fetch starts inside two transactions', () => {
  const messages = ['b', 'a', 'plain', 'a:end', 'a', 'b', 'b:end', 'b'].map((name, index) => ({
    offset: String(10 + index),
    isControlRecord: name.endsWith(':end'),
    batchContext: { producerId: name[0], inTransaction: name !== 'plain' },
  }));
  const abortedTransactions = [
    { producerId: 'a', firstOffset: '3' },
    { producerId: 'b', firstOffset: '5' },
  ];

  const kept = withoutAborted({ messages, abortedTransactions }).filter(
    (message) => !message.isControlRecord,
  );
  expect(kept.map(({ offset }) => offset)).toEqual(['12', '14', '17']);
});

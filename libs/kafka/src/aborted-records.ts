interface FetchedMessage {
  offset: string;
  isControlRecord?: boolean;
  batchContext?: { producerId: string; inTransaction: boolean };
}

interface FetchedPartition<Message> {
  messages: Message[];
  abortedTransactions?: { producerId: string; firstOffset: string }[] | null;
}

/**
 * Drops the records of aborted transactions. kafkajs's own filter lets some through: when a fetch starts
 * inside two transactions at once, and after a record whose key is four zero bytes, like an abort marker's.
 */
export function withoutAborted<Message extends FetchedMessage>({
  messages,
  abortedTransactions,
}: FetchedPartition<Message>): Message[] {
  if (!abortedTransactions?.length) return messages;
  const ahead = abortedTransactions.toSorted((a, b) => Number(b.firstOffset) - Number(a.firstOffset));
  const aborting = new Set<string>();
  return messages.filter(({ offset, isControlRecord, batchContext }) => {
    while (Number(ahead.at(-1)?.firstOffset) <= Number(offset)) aborting.add(ahead.pop()!.producerId);
    if (!batchContext?.inTransaction) return true;
    if (isControlRecord) aborting.delete(batchContext.producerId);
    return !aborting.has(batchContext.producerId);
  });
}

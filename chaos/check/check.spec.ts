import { describe, expect, it } from 'vitest';
import { Ledger, type LoggedDelivery, type ReceivedRequest } from '../ledger.js';
import { check } from './check.js';

const START = 100_000;
const UNKNOWN = null;

type Sent = [afterMs: number, attempt: number, status: number, more?: Partial<ReceivedRequest>];

/** Adds an acknowledged event with its requests, and its row in the log with the status of each attempt. */
function deliver(
  ledger: Ledger,
  sent: Sent[],
  status?: LoggedDelivery['status'],
  logged: (number | null)[] = [],
) {
  const event = ledger.events.push({ endpoints: ['ep'], isAcknowledged: true }) - 1;
  const id = `whd_${event}`;
  for (const [afterMs, attempt, answer, more] of sent) {
    const times = { arrivedAt: START + afterMs, answeredAt: START + afterMs };
    const request = { event, endpoint: 'ep', webhookId: id, sender: 1, isAuthentic: true };
    ledger.requests.push({ ...request, ...times, attempt, status: answer, ...more });
  }
  const attempts = logged.map((answer, place) => ({
    number: place + 1,
    startedAt: START,
    status: answer,
    errorCode: answer === UNKNOWN ? 'OUTCOME_UNKNOWN' : answer === 200 ? null : 'HTTP_STATUS',
  }));
  if (status) ledger.log.push({ id, event, endpoint: 'ep', status, attempts });
  return ledger;
}

/** Enough uneventful deliveries for a duplicate or two to stay under the limit. */
function ledgerWith(deliveries = 300) {
  const ledger = new Ledger([1000, 5000]);
  while (ledger.events.length < deliveries) deliver(ledger, [[0, 1, 200]], 'SUCCEEDED', [200]);
  return ledger;
}

function killed(process: number, afterMs: number, ledger = ledgerWith()) {
  ledger.interruptions.push({ process, from: START + afterMs, to: START + afterMs });
  return ledger;
}

const broken = (ledger: Ledger) => [...check(ledger).violations.keys()];

// prettier-ignore
describe('the checker', () => {
  const thrice: Sent[] = [[0, 1, 500], [1000, 2, 500], [6000, 3, 500]];
  const twice: Sent[] = [[0, 1, 200], [9000, 2, 200, { sender: 2 }]];

  it.each<[string, string[], Sent[], LoggedDelivery['status']?, (number | null)[]?]>([
    ['a retry on time', [], [[0, 1, 500], [1000, 2, 200]], 'SUCCEEDED', [500, 200]],
    ['a failure through the whole policy', [], thrice, 'FAILED', [500, 500, 500]],
    ['an event that left no trace', ['lost'], []],
    ['a delivery that was given up too soon', ['lost'], [[0, 1, 500]], 'FAILED', [500]],
    ['a cancelled delivery', ['lost'], [], 'CANCELLED'],
    ['a success that no receiver saw', ['lost', 'at odds with the log'], [], 'SUCCEEDED', [200]],
    ['an unfinished delivery', ['stuck'], [[0, 1, 500]], 'OPEN', [500]],
    ['a request that the log lacks', ['at odds with the log'], [[0, 1, 200]]],
    ['another status in the log', ['at odds with the log'], [[0, 1, 500], [1000, 2, 200]], 'SUCCEEDED', [404, 200]],
    ['an attempt spent with no fault', ['at odds with the log'], [[0, 2, 200]], 'SUCCEEDED', [UNKNOWN, 200]],
    ['a retry a millisecond early', ['early retries'], [[0, 1, 500], [999, 2, 200]], 'SUCCEEDED', [500, 200]],
    ['the first wait twice', ['early retries'], thrice.with(2, [2000, 3, 500]), 'FAILED', [500, 500, 500]],
    ['a bad signature', ['bad signature or body'], [[0, 1, 200, { isAuthentic: false }]], 'SUCCEEDED', [200]],
    ['a new id', ['more than one webhook-id'], [[0, 1, 500, { webhookId: 'x' }], [1000, 2, 200]], 'SUCCEEDED', [500, 200]],
    ['a duplicate with no fault', ['unexplained duplicates'], twice, 'SUCCEEDED', [200, 200]],
  ])('judges %s', (_, expected, sent, status, logged) => {
    expect(broken(deliver(ledgerWith(), sent, status, logged))).toEqual(expected);
  });

  it('asks nothing for an event that was not acknowledged', () => {
    const ledger = ledgerWith();
    ledger.events.push({ endpoints: ['ep'], isAcknowledged: false });
    expect(broken(ledger)).toEqual([]);
  });

  it('notices a request to an endpoint that did not subscribe', () => {
    const ledger = deliver(ledgerWith(), [[0, 1, 200], [0, 1, 200, { endpoint: 'other' }]], 'SUCCEEDED', [200]);
    expect(broken(ledger)).toContain('sent to the wrong endpoint');
  });

  it('allows a duplicate of a request whose sender was killed', () => {
    const verdict = check(deliver(killed(1, 10), twice, 'SUCCEEDED', [UNKNOWN, 200]));
    expect(verdict.violations.size).toBe(0);
    expect(verdict.duplicates.inFlight).toBe(1);
  });

  it.each<[string, Ledger, Sent[]]>([
    ['another process was killed', killed(3, 10), twice],
    ['its sender was killed long after', killed(1, 5000), twice],
    ['one kill is followed by two', killed(1, 10), [...twice, [9500, 3, 200, { sender: 2 }]]],
    ['it repeats the number of an attempt', killed(1, 10), [[0, 1, 200], [5, 1, 200, { sender: 2 }]]],
  ])('allows no duplicate where %s', (_, ledger, sent) => {
    expect(broken(deliver(ledger, sent, 'SUCCEEDED', [200, 200]))).toContain('unexplained duplicates');
  });

  it.each([[1, { inFlight: 2, unexplained: 0 }], [3, { inFlight: 0, unexplained: 2 }]])(
    'judges the retry of a repeat that failed as it does that repeat (process %i was killed)',
    (process, expected) => {
      const sent: Sent[] = [[0, 1, 200], [9000, 2, 503, { sender: 2 }], [10_000, 3, 200, { sender: 2 }]];
      const ledger = deliver(killed(process, 10), sent, 'SUCCEEDED', [UNKNOWN, 503, 200]);
      expect(check(ledger).duplicates).toMatchObject(expected);
    },
  );

  it("allows a frozen sender's request to arrive after its successor's", () => {
    const ledger = ledgerWith();
    ledger.interruptions.push({ process: 1, from: START, to: START + 13_000 });
    deliver(ledger, [[9000, 2, 200, { sender: 2 }], [13_010, 1, 200]], 'SUCCEEDED', [200, 200]);
    expect(broken(ledger)).toEqual([]);
  });

  it('refuses duplicates of one delivery in a hundred, even if each is explained', () => {
    const ledger = deliver(killed(1, 10, ledgerWith(99)), twice, 'SUCCEEDED', [UNKNOWN, 200]);
    expect(broken(ledger)).toEqual(['too many duplicates']);
  });

  it.each([[-10, []], [5000, ['unexplained duplicates']]])(
    'lets a restore repeat only what was sent since its backup (taken after %i ms)',
    (backupAfterMs, expected) => {
      const ledger = ledgerWith();
      ledger.restores.push({ backupAt: START + backupAfterMs, restoredAt: START + 8000 });
      expect(broken(deliver(ledger, [[0, 1, 200], [9000, 1, 200]], 'SUCCEEDED', [200]))).toEqual(expected);
    },
  );

  it('tells the duplicate of a crash from its repeat after a restore', () => {
    const ledger = killed(1, 10);
    ledger.restores.push({ backupAt: START + 8000, restoredAt: START + 12_000 });
    deliver(ledger, [...twice, [13_000, 2, 200, { sender: 2 }]], 'SUCCEEDED', [UNKNOWN, 200]);
    expect(check(ledger).duplicates).toEqual({ inFlight: 1, restore: 1, unexplained: 0 });
  });

  it('refuses any trace of an event that was rolled back', () => {
    const ledger = ledgerWith();
    ledger.events.push({ endpoints: ['ep'], isAcknowledged: false, isRolledBack: true });
    expect(broken(ledger)).toEqual([]);
    Object.assign(ledger.events[0]!, { isAcknowledged: false, isRolledBack: true });
    expect(broken(ledger)).toEqual(['sent despite a rollback']);
  });

  it.each<[string, string, string[], Sent[], LoggedDelivery['status'], number[]]>([
    ['a resend within a wait', 'ep', [], [[0, 1, 500], [600, 2, 200]], 'SUCCEEDED', [500, 200]],
    ['an early retry elsewhere', 'other', ['early retries'], [[0, 1, 500], [600, 2, 200]], 'SUCCEEDED', [500, 200]],
    ['an early retry before it', 'ep', ['early retries'], [[0, 1, 500], [400, 2, 200]], 'SUCCEEDED', [500, 200]],
    ['a delivery left failed', 'ep', ['not caught up'], thrice, 'FAILED', [500, 500, 500]],
  ])('judges, with a catch-up, %s', (_, endpoint, expected, sent, status, logged) => {
    const ledger = ledgerWith();
    ledger.catchUps.push({ endpoint, enabledAt: START + 500 });
    expect(broken(deliver(ledger, sent, status, logged))).toEqual(expected);
  });

  describe('on order', () => {
    const at = (afterMs: number, more?: Partial<ReceivedRequest>): Sent => [afterMs, 1, 200, more];

    /** Whether two events of one key, with these requests, pass. */
    function passes(first: Sent[], second: Sent[], change?: (ledger: Ledger) => unknown) {
      const ledger = deliver(deliver(ledgerWith(0), first), second);
      ledger.orderedEndpoints.add('ep');
      for (const event of ledger.events) event.orderingKey = 'key';
      change?.(ledger);
      return !broken(ledger).includes('out of order');
    }
    const frozen = (process: number) => (ledger: Ledger) =>
      ledger.interruptions.push({ process, from: START, to: START + 13_000 });
    const restored = (backupAfterMs: number) => (ledger: Ledger) =>
      ledger.restores.push({ backupAt: START + backupAfterMs, restoredAt: START + 8000 });
    const successor: Sent = [9000, 2, 200, { sender: 2 }];

    it.each<[string, ...Parameters<typeof passes>]>([
      ['one after the other', [at(0)], [at(1)]],
      ['waiting for a retry', [[0, 1, 500], [1000, 2, 200]], [at(1001)]],
      ['moving on from a head that ran out', thrice, [at(6001)]],
      ['a repeat of the head after a crash', twice, [at(9001)], (ledger) => killed(1, 10, ledger)],
      ["a frozen sender's late repeat", [successor, at(13_010)], [at(9001, { sender: 2 })], frozen(1)],
      ['starting again after a restore', [at(0), at(9000)], [at(1), at(9001)], restored(-10)],
      ['a swap between keys', [at(1)], [at(0)], ({ events }) => (events[0]!.orderingKey = 'other')],
      ['a swap at an unordered endpoint', [at(1)], [at(0)], (ledger) => ledger.orderedEndpoints.clear()],
      ['a late event that was not acknowledged', [at(1)], [at(0)], ({ events }) => (events[0]!.isAcknowledged = false)],
    ])('allows %s', (_, ...given) => expect(passes(...given)).toBe(true));

    it.each<[string, ...Parameters<typeof passes>]>([
      ['a swap', [at(1)], [at(0)]],
      ['two at once', [at(0, { answeredAt: START + 10 })], [at(5)]],
      ['overtaking a retry', [[0, 1, 500], [1000, 2, 200]], [at(500)]],
      ['a repeat after a crash, once the key has moved on', twice, [at(500, { sender: 2 })], (ledger) => killed(1, 10, ledger)],
      ["moving on without a frozen sender's event", [at(13_010)], [at(9001, { sender: 2 })], frozen(1)],
      ['a late repeat while another process was frozen', [successor, at(13_010)], [at(9001, { sender: 2 })], frozen(3)],
      ['going back further than the backup', [at(0), at(9000)], [at(1)], restored(5000)],
      ['a swap across a restore', [at(9000)], [at(1), at(9001)], restored(-10)],
      ['a swap among the repeats of a restore', [at(0), at(12_001)], [at(1), at(12_000)], restored(-10)],
    ])('refuses %s', (_, ...given) => expect(passes(...given)).toBe(false));
  });

  it('refuses a takeover of more than 15 s, and a run that went wrong', () => {
    const ledger = ledgerWith();
    ledger.takeoversMs.push(9000, 15_001);
    ledger.incidents.push('sender #4 ended unasked (1)');
    expect(broken(ledger)).toEqual(['slow takeovers', 'incidents']);
  });
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Lane } from './lane.js';
import { Shares } from './shares.js';

const sharesOf = (sockets) => new Shares({ HOOKRAIL_MAX_SOCKETS: sockets } as any);

/** A lane of its own workspace. One that `answers` has succeeded while it had more to send. */
function newLane(answers = false) {
  const lane = new Lane('');
  lane.aimAt({ workspace: Symbol(), options: { maxInFlight: 64, rateLimit: null } } as any);
  lane.queue.set('waiting', 0);
  if (answers) lane.adapt('coping');
  return lane;
}

/** Gives the lanes sockets in turn for as long as their shares allow, and returns how many. */
function fill(shares, lanes) {
  for (let taken = 0; ;) {
    const before = taken;
    for (const lane of lanes) if (shares.allows(lane, 0) && shares.take(lane, '', 0, 0)) taken++;
    if (taken === before) return taken;
  }
}

it('keeps sockets from silent receivers for answering ones, and from both for first requests', () => {
  fc.assert(
    fc.property(fc.integer({ min: 100, max: 2000 }), fc.integer({ min: 2, max: 50 }), (sockets, count) => {
      const shares = sharesOf(sockets);
      const lanes = (length, answers?) => Array.from({ length }, () => newLane(answers));
      let held = fill(shares, lanes(count));
      expect(held).toBe(Math.ceil(sockets * 0.75));
      held += fill(shares, lanes(2, true));
      expect(held).toBe(Math.ceil(sockets * 0.9));
      held += fill(shares, lanes(sockets));
      expect(held).toBe(sockets);
    }),
    { seed: 20270104, numRuns: 50 },
  );
});

it('takes the larger share back from a lane whose receiver is strained', () => {
  const shares = sharesOf(100);
  fill(shares, [newLane(), newLane()]);
  const lane = newLane(true);
  shares.take(lane, '', 0, 0);
  expect(shares.allows(lane, 0)).toBe(true);
  lane.adapt('strained');
  expect(shares.allows(lane, 0)).toBe(false);
});

it('has the router wait for sockets that are turning over, and not for those of slow lanes', () => {
  const shares = sharesOf(100);
  expect(shares.isBrieflyShortOf(700)).toBe(false);
  fill(shares, [newLane(true), newLane(true)]);
  expect(shares.isBrieflyShortOf(1)).toBe(true);
  shares.age(1000);
  expect(shares.isBrieflyShortOf(700)).toBe(false);
});

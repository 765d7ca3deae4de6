import { duplicateShare, type Rule } from './check/check.js';
import { faultKinds } from './faults/catalog.js';
import { countOf } from './plan.js';
import type { Result } from './run.js';

/** The figures of one or more runs together, and examples of each violation. */
export function report(results: Result[]): string {
  const sum = (read: (result: Result) => number) =>
    results.reduce((total, result) => total + read(result), 0);
  const broken = (rule: Rule) => sum(({ violations }) => violations.get(rule)?.count ?? 0);
  const survived = results.flatMap((result) => result.survived);
  const deliveries = sum((result) => result.deliveries);
  const share = sum((result) => duplicateShare(result) * result.deliveries) / Math.max(1, deliveries);
  const longestTakeoverMs = Math.max(...results.map((result) => result.longestTakeoverMs));

  const rows: [string, string | number][] = [
    ['Events acknowledged', sum(({ acknowledged }) => acknowledged)],
    ['Events rolled back', sum(({ rolledBack }) => rolledBack)],
    ['Ordered keys', sum(({ orderedKeys }) => orderedKeys)],
    ['Deliveries', deliveries],
    ['Requests', sum(({ requests }) => requests)],
    ['Faults', countOf(survived)],
    ...faultKinds
      .filter((kind) => survived.includes(kind))
      .map((kind): [string, number] => [`  ${kind}`, countOf(survived.filter((each) => each === kind))]),
    ['Lost', broken('lost')],
    ['Stuck', broken('stuck')],
    ['Keys out of order', broken('out of order')],
    ['Early retries', broken('early retries')],
    ['At odds with the log', broken('at odds with the log')],
    ['Duplicates caught in flight', sum(({ duplicates }) => duplicates.inFlight)],
    ['Duplicates unexplained', sum(({ duplicates }) => duplicates.unexplained)],
    ['  both, as a share of deliveries', `${(share * 100).toFixed(3)}%`],
    ['Repeated after a restore', sum(({ duplicates }) => duplicates.restore)],
    ['Longest takeover', longestTakeoverMs > 0 ? `${(longestTakeoverMs / 1000).toFixed(1)} s` : 'none'],
  ];
  const violations = results.flatMap((result) =>
    [...result.violations].map(([rule, { count, examples }]) =>
      [`VIOLATED: ${rule} (${count})`, ...examples].join('\n  '),
    ),
  );
  return [
    ...rows.map(([name, value]) => name.padEnd(34) + String(value).padStart(10)),
    '',
    ...(violations.length > 0 ? violations : ['Every promise was kept.']),
  ].join('\n');
}

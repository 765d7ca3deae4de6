import type { StagedLine } from '#database/statements/import-staging.js';
import type { LineChecker } from '../../../admin-api/src/import/line-checker.js';
import { Problem } from '../../../admin-api/src/problems/problem.js';
import type { Fault } from '../input/json-splitter.js';
import { UnreadableFrom, type Line } from './line.js';

/** Each line may need a name looked up. */
const AT_ONCE = 128;

/** Yields each line as checked or as a fault, in order. */
export async function* checkLines(
  lines: AsyncIterable<Line>,
  checker: LineChecker,
): AsyncGenerator<StagedLine | Fault> {
  async function check(given: Line): Promise<StagedLine | Fault> {
    try {
      return await checker.check(given.line, given.read());
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      return { line: given.line, message: error.message };
    }
  }

  const waiting: Line[] = [];
  const checkWaiting = () => Promise.all(waiting.splice(0).map(check));
  try {
    for await (const line of lines) if (waiting.push(line) === AT_ONCE) yield* await checkWaiting();
    yield* await checkWaiting();
  } catch (error) {
    if (!(error instanceof UnreadableFrom)) throw error;
    yield* await checkWaiting();
    yield { line: error.line, message: error.message };
  }
}

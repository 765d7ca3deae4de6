import { UserError } from '#runtime/user-error.js';
import type { SupervisedProcess } from './supervised-process.js';

const QUOTED_LINES = 3;
const QUOTED_LINE_LENGTH = 400;

/** One message: what failed, the log's most telling lines, and where the rest is. */
export async function processFailure(child: SupervisedProcess, summary: string): Promise<UserError> {
  const lines = (await child.readLog()).split('\n').filter((line) => /^\S/.test(line));
  const errors = lines.filter((line) => /\b(error|fatal|panic|critical)\b|Exception|could not/i.test(line));
  const quoted = errors.length > 0 ? errors.slice(0, QUOTED_LINES) : lines.slice(-QUOTED_LINES);
  return new UserError(
    [
      summary,
      ...quoted.map((line) => `  ${line.slice(0, QUOTED_LINE_LENGTH)}`),
      `The whole log is in ${child.logPath}`,
    ].join('\n'),
  );
}

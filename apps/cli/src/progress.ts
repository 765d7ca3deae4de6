import { SingleBar } from 'cli-progress';

const QUIET_MS = 500;

/** Shows a count on standard error while `work` runs, unless it is over in a moment. */
export async function withProgress<Result>(
  describe: (count: number) => string,
  work: (report: (count: number) => void) => Promise<Result>,
): Promise<Result> {
  let count = 0;
  const bar = new SingleBar({
    format: () => describe(count),
    noTTYOutput: true,
    clearOnComplete: process.stderr.isTTY,
    linewrap: true,
  });
  const showAt = performance.now() + QUIET_MS;
  try {
    return await work((reported) => {
      count = reported;
      if (!bar.isActive && performance.now() > showAt) bar.start(1, 0);
    });
  } finally {
    bar.stop();
  }
}

import { hookrail } from '../test/support/hookrail-process.js';
import { unique } from '../test/support/stack.js';
import type { Rig } from './rig.js';
import { peakMegabytes } from './usage.js';
import type { Workload } from './workload.js';

/** Half of the endpoints share one workspace, and each of the others has its own. */
async function timeImport({ stack }: Rig, endpoints: number) {
  const name = unique('w');
  const rows = Array.from(
    { length: endpoints },
    (_, n) => `${name}-${n % 2 ? n : 'large'},100000,http://127.0.0.1:9/${n},secret-of-${n}\n`,
  );
  const input = `workspace,endpointLimit,url,secret\n${rows.join('')}`;
  const start = performance.now();
  const child = hookrail(['import'], stack.env, { input });
  let megabytes = 0;
  const watch = setInterval(() => (megabytes = peakMegabytes(child.pid!) || megabytes), 50);
  const { stdout, stderr } = await child.finally(() => clearInterval(watch));
  if (!stdout.includes(`and ${endpoints} endpoints,`)) throw new Error(`The import failed:\n${stderr}`);
  return { seconds: (performance.now() - start) / 1000, megabytes };
}

export const importWorkloads: Record<string, Workload> = {
  // 10,000 endpoints and then 100,000, at the default size.
  import: {
    rounds: 1,
    async round(rig, deliveries) {
      const size = Math.ceil(deliveries / 6);
      const few = await timeImport(rig, size);
      const many = await timeImport(rig, size * 10);
      return {
        endpoints: size * 10,
        seconds: many.seconds,
        'time over a tenth': many.seconds / few.seconds,
        'peak MB': many.megabytes,
        'memory over a tenth': many.megabytes / few.megabytes,
      };
    },
  },
};

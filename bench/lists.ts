import type { Rig } from './rig.js';
import { FEW, MANY, seedLog } from './seed.js';
import { median, type Workload } from './workload.js';

const DEEP_PAGE = 1000;

async function timeLists({ stack }: Rig, workspace: string, paths: Record<string, string>) {
  const get = (path: string) => stack.ok('GET', path, { workspace });
  async function time(path: string) {
    const times = [];
    for (let call = 0; call < 41; call++) {
      const start = performance.now();
      await get(path);
      times.push(performance.now() - start);
    }
    return median(times);
  }

  const results = new Map<string, { first: number; deep: number }>();
  for (const [name, path] of Object.entries(paths)) {
    // Five pages at a stride, to the thousandth or to the last that there is.
    let cursor = '';
    for (let page = 5; page <= DEEP_PAGE; page += 5) {
      const { nextCursor } = await get(`${path}&limit=250&cursor=${cursor}`);
      if (!nextCursor) break;
      cursor = nextCursor;
    }
    results.set(name, { first: await time(path), deep: await time(`${path}&cursor=${cursor}`) });
  }
  return results;
}

export const listWorkloads: Record<string, Workload> = {
  // Each figure is the worse of the first and the thousandth page with a million stored, over the first with a thousand.
  lists: {
    rounds: 1,
    async round(rig) {
      const { workspace } = (await rig.audiences(1, 3, 'quick'))[0]!;
      const [endpoint] = (await rig.stack.ok('GET', '/endpoints', { workspace })).data;
      const newest = new Date();
      const ago = (ms: number) => new Date(newest.getTime() - ms).toISOString();
      const paths = {
        deliveries: '/deliveries?',
        'of an endpoint': `/endpoints/${endpoint.id}/deliveries?`,
        'by status': '/deliveries?status=failed',
        'by a status that none has': '/deliveries?status=cancelled,retrying',
        'by type': '/deliveries?type=payment.refunded',
        'by a type that none has': '/deliveries?type=nothing',
        'by event': '/deliveries?eventId=seeded-500',
        'by ordering key': '/deliveries?orderingKey=key-3',
        'by time': `/deliveries?since=${ago(900_000)}&until=${ago(100)}`,
        events: '/events?',
        'rejected events': '/rejected-events?',
        'rejected, by workspace': `/rejected-events?workspace=${workspace}`,
      };

      await seedLog(rig.stack, workspace, 1, FEW, newest);
      await timeLists(rig, workspace, paths);
      const few = await timeLists(rig, workspace, paths);
      await seedLog(rig.stack, workspace, FEW + 1, MANY, newest);
      const many = await timeLists(rig, workspace, paths);
      return Object.fromEntries(
        [...many].map(([name, { first, deep }]) => [name, Math.max(first, deep) / few.get(name)!.first]),
      );
    },
  },
};

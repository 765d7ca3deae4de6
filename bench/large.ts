import { timeRoutes } from './api-tour.js';
import { comparedWith, spreadRun } from './beside-spread.js';
import { timeCommands } from './commands.js';
import { seedLog } from './seed.js';
import type { Workload } from './workload.js';

/** At the usual size, 5 million deliveries in one workspace's log, and 50,000 workspaces with 100,000 endpoints. */
export const large: Workload = {
  rounds: 1,
  async round(rig, events) {
    const { stack } = rig;
    const [{ workspace }] = (await rig.audiences(1, 3, 'quick', { endpointLimit: 10 })) as [
      { workspace: string },
    ];
    const subject = { workspace, id: (await stack.ok('GET', '/endpoints', { workspace })).data[0].id };
    const spread = await spreadRun(rig, events);
    const timeAll = async () => ({ ...(await timeRoutes(stack, subject)), ...(await timeCommands(stack)) });

    await timeRoutes(stack, subject);
    const small = await timeAll();
    await stack.dispatcher.ready();
    await rig.measure(spread);
    const empty = await rig.measure(spread);

    await rig.audiences(Math.ceil((events * 5) / 6), 2, 'quick');
    await seedLog(stack, workspace, 1, Math.round((events * 250) / 3), new Date());
    const full = await rig.measure(spread);
    const times = Object.entries(await timeAll()).flatMap(([name, ms]) => [
      [`${name}, ms`, small[name]!],
      [`${name}, ms when large`, ms],
    ]);
    return { ...comparedWith(empty, full), ...Object.fromEntries(times) };
  },
};

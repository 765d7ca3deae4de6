import { expect, inject, it, onTestFinished } from 'vitest';
import { Database } from '#database/database.js';
import { startPostgresProxy } from '../chaos/rig/postgres-proxy.js';

it('waits out one timeout when its connections go silent, not one for each pool', async () => {
  const proxy = await startPostgresProxy(inject('postgresUrl'));
  const database = new Database(proxy.url);
  onTestFinished(() => database.close().finally(() => proxy.close()));
  const pools = [database.hot, database.bodies, database.general];
  const askEach = () => Promise.all(pools.map((pool) => pool.query('select')));
  await askEach();

  proxy.silence();
  await expect(database.hot.query('select')).rejects.toThrow('timeout');
  await expect.poll(() => pools.map(({ totalCount }) => totalCount)).toEqual([0, 0, 0]);

  await expect(askEach()).resolves.toHaveLength(3);
});

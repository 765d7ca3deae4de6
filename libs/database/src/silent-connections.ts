import type pg from 'pg';

/**
 * Whatever silences one connection, such as a failover or a firewall, has usually silenced the idle ones too.
 * They are dropped with the first, or each would cost its own timeout. Pools to one server share `idle`.
 */
export function dropSilentConnections(pool: pg.Pool, idle = new Set<pg.PoolClient>()): void {
  pool.on('acquire', (client) => idle.delete(client));
  pool.on('remove', (client) => idle.delete(client));
  pool.on('release', (error: unknown, client) => {
    if (!error) return void idle.add(client);
    if (!(error instanceof Error) || error.message !== 'Query read timeout') return;
    for (const { connection } of [client, ...idle] as pg.Client[]) connection.stream.destroy();
  });
}

import { startTcpProxy } from './tcp-proxy.js';

/** ReadyForQuery outside a transaction: whatever came before it is committed. */
const COMMITTED = Buffer.from('Z\0\0\0\x05I', 'latin1');

export interface StatementTrap {
  /** The name of a prepared statement, or how the text of another begins. */
  statement: string;
  /** Called once it is committed, before its client can know. */
  spring(): void;
}

export async function startPostgresProxy(databaseUrl: string) {
  const url = new URL(databaseUrl);
  const state: { trap?: StatementTrap } = {};
  const proxy = await startTcpProxy(Number(url.port), (toServer, toClient) => {
    let entered: StatementTrap | undefined;
    return {
      fromClient(bytes) {
        if (state.trap && bytes.includes(`\0${state.trap.statement}`)) entered = state.trap;
        toServer(bytes);
      },
      fromServer(bytes) {
        if (entered && entered === state.trap && bytes.subarray(-COMMITTED.length).equals(COMMITTED)) {
          entered.spring();
        }
        toClient(bytes);
      },
    };
  });
  url.port = String(proxy.port);
  return Object.assign(state, proxy, { url: url.href });
}

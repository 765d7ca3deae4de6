import { randomBytes } from 'node:crypto';
import pg from 'pg';
import { expect, it } from 'vitest';
import { Pool } from '#database/database.js';
import { replaceSealed, sealedColumns } from '#database/statements/sealed-values.js';
import { Keyring } from '#domain/keyring.js';
import { runCli } from './support/cli.js';
import { lifecycle, untilAllFinished } from './support/lifecycle.js';
import { sharedStack } from './support/shared-stack.js';

const [fresh, old, lost] = [randomBytes(32), randomBytes(32), randomBytes(32)];
const listOf = (...keys: Buffer[]) => keys.map((key) => key.toString('base64')).join();
const stack = await sharedStack({ settings: { HOOKRAIL_ENCRYPTION_KEY: listOf(fresh, old) } });
const { DATABASE_URL } = stack.env;
const { act } = lifecycle(stack);
const keyring = new Keyring([fresh, old]);
const rekey = () => runCli(['rekey'], { DATABASE_URL, HOOKRAIL_ENCRYPTION_KEY: listOf(fresh, old) });

const stored = async ({ id }: { id: string }): Promise<Buffer> =>
  (await stack.sql('select credentials from hookrail.endpoints where id = $1', [id]))[0].credentials;
const store = ({ id }: { id: string }, sealed: Buffer) =>
  stack.sql('update hookrail.endpoints set credentials = $2 where id = $1', [id, sealed]);
const sealUnder = async (key: Buffer, endpoint: { id: string }) =>
  store(endpoint, new Keyring([key]).seal(keyring.open(await stored(endpoint), endpoint.id), endpoint.id));

it('moves everything to the first key under load, and loses no delivery and no change', async () => {
  const policy = { timeout: '60s' };
  const endpoints = await Promise.all([1, 2, 3, 4].map(() => stack.endpoint({ policy })));
  for (const endpoint of endpoints) await sealUnder(old, endpoint);
  const oldKeyring = new Keyring([old]);
  const ids = Array.from({ length: 1000 }, (_, index) => `bulk_${index}`);
  await stack.sql(
    `insert into hookrail.endpoints (id, workspace_id, url, description, event_types, credentials, status)
     select id, $3, $4, '', '{}', sealed, 'PAUSED' from unnest($1::text[], $2::bytea[]) given (id, sealed)`,
    [ids, ids.map((id) => oldKeyring.seal({ id }, id)), await stack.workspace(), endpoints[0].receiver.url],
  );
  await stack.sql(
    `insert into hookrail.idempotent_calls (id, request_digest, claim, held_until, seed, answer, expires_at)
     values ('call', '', gen_random_uuid(), now(), '', $1, now() + interval '1 day')`,
    [oldKeyring.seal('answer', 'call')],
  );
  const deleted = await stack.endpoint();
  await stack.ok('DELETE', `/endpoints/${deleted.id}`, deleted);
  const versions = () => stack.sql(`select sum(version) from hookrail.endpoints where id like 'bulk%'`);
  const versionsBefore = await versions();

  const load = { isOn: true };
  const loads = endpoints.map(async (endpoint, index) => {
    const events: string[] = [];
    let headers = {};
    while (load.isOn) {
      events.push(...(await stack.publishMany(endpoint, 3)));
      if (index % 2) await endpoint.receiver.waitFor(events.at(-1)!);
      else {
        headers = { 'x-round': `round-${events.length}` };
        await stack.ok('PATCH', `/endpoints/${endpoint.id}`, { ...endpoint, body: { headers } });
      }
    }
    for (const event of events) await endpoint.receiver.waitFor(event);
    await untilAllFinished(stack, endpoint);
    expect(endpoint.receiver.requests).toHaveLength(events.length);
    expect(new Keyring([fresh]).open(await stored(endpoint), endpoint.id)).toMatchObject({
      secret: endpoint.secret,
      headers,
    });
  });
  const { exitCode, stdout } = await rekey();
  load.isOn = false;
  await Promise.all(loads);

  expect(stdout).toMatch(/credentials: 1004 checked, 100[2-4] encrypted anew, 0 unreadable/);
  expect(stdout).toContain('The older keys may go');
  expect(exitCode).toBe(0);
  const onlyFresh = new Keyring([fresh]);
  const rows = await stack.sql(`select id, credentials from hookrail.endpoints where id like 'bulk%'`);
  expect(rows.map(({ id, credentials }) => onlyFresh.open(credentials, id))).toEqual(
    rows.map(({ id }) => ({ id })),
  );
  const [{ answer }] = await stack.sql(`select answer from hookrail.idempotent_calls where id = 'call'`);
  expect(onlyFresh.open(answer, 'call')).toBe('answer');
  expect(await versions()).toEqual(versionsBefore);
});

it('does not overwrite a secret that was rotated after it was read', async () => {
  const endpoint = await stack.endpoint();
  const sealed = await stored(endpoint);
  expect((await act(endpoint, 'regenerate-secret', {})).status).toBeLessThan(300);
  const rotated = await stored(endpoint);

  const pool = new Pool({ connectionString: DATABASE_URL });
  const stale = [{ id: endpoint.id, sealed, resealed: sealed }];
  expect(await replaceSealed(pool, sealedColumns[0], stale).finally(() => pool.end())).toBe(0);
  expect(await stored(endpoint)).toEqual(rotated);
});

it('names what no key opens and what stays locked, and finishes on a later run', async () => {
  const [orphan, damaged, locked] = await Promise.all([1, 2, 3].map(() => stack.endpoint()));
  await Promise.all([
    sealUnder(lost, orphan),
    sealUnder(old, locked),
    store(damaged, keyring.seal({}, 'another')),
  ]);
  const holder = new pg.Client(DATABASE_URL);
  await holder.connect();
  await holder.query('begin');
  await holder.query('select from hookrail.endpoints where id = $1 for no key update', [locked.id]);
  const first = await rekey().finally(() => holder.end());

  expect(first.stdout).toContain(`${orphan.id}: its key is not in HOOKRAIL_ENCRYPTION_KEY`);
  expect(first.stdout).toContain(`${damaged.id}: it is damaged`);
  expect(first.stderr).toMatch(/No key opens[^]*stay locked[^]*Keep the older keys/);
  expect(first.all).not.toContain('may go');
  expect(first.exitCode).toBe(1);

  await stack.ok('DELETE', `/endpoints/${damaged.id}`, damaged);
  const second = await runCli(['rekey'], { DATABASE_URL, HOOKRAIL_ENCRYPTION_KEY: listOf(fresh, old, lost) });
  expect(second.stdout).toMatch(/credentials: \d+ checked, 2 encrypted anew, 0 unreadable/);
  expect(second.exitCode).toBe(0);
});

import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli, tempDir } from './support/cli.js';
import { createEventsTopic, startBrokerOutage } from './support/events-topic.js';
import { startStack, TYPE } from './support/stack.js';

const event = (data: string, type = 'payment.paid') => `{"workspace":"acme","type":"${type}","data":${data}}`;
const dataOf = ({ value }: { value: string }) => /"data":(.*)\}$/s.exec(value)![1];

async function saved(content: string | Buffer) {
  const path = join(await tempDir(), 'events.json');
  await writeFile(path, content);
  return path;
}

describe('hookrail publish', () => {
  it('publishes data byte for byte, from a file as PowerShell saves it and from standard input', async () => {
    const topic = await createEventsTopic();
    const data = ['{ "n": 9007199254740993,\r\n "amount": 10.50 }', '"João 😀 \\u00e3"'];
    const array = `\ufeff[\r\n  ${data.map((text) => event(text)).join(',\r\n\r\n  ')}\r\n]\r\n`;

    const fromFile = await runCli(['publish', await saved(Buffer.from(array, 'utf16le'))], topic.env);
    const fromPipe = await runCli(['publish', '-'], topic.env, `\ufeff${event('1.0')}\r\n\r\n`);

    expect(fromFile).toMatchObject({ exitCode: 0, stdout: 'Published 2 events' });
    expect(fromPipe).toMatchObject({ exitCode: 0, stdout: 'Published 1 event' });
    expect((await topic.read()).map(dataOf)).toEqual([...data, '1.0']);
  });

  it('keeps the order of an input that takes many batches', async () => {
    const topic = await createEventsTopic();
    const numbers = Array.from({ length: 20_000 }, (_, index) => String(index));

    const { stdout } = await runCli(['publish'], topic.env, numbers.map((n) => event(n)).join('\n'));

    expect(stdout).toBe('Published 20000 events');
    expect((await topic.read()).map(dataOf)).toEqual(numbers);
  });

  it('names each line at fault, and publishes nothing from a bad file', async () => {
    const topic = await createEventsTopic();
    const file = await saved(
      `${event('1')}\n`.repeat(10_000) + `{"type":"a","data":1}\n\n${event('{\u001b}')}\n`,
    );

    const { exitCode, stderr } = await runCli(['publish', file], topic.env);

    expect(exitCode).toBe(1);
    expect(stderr).toContain(`${file}, line 10001: workspace is required`);
    expect(stderr).toContain(`${file}, line 10003: The event is not valid JSON`);
    expect(stderr).toContain('\\u001b');
    expect(await topic.read()).toEqual([]);
  });

  it('checks types against the catalog when it has DATABASE_URL', async () => {
    await using stack = await startStack({ dispatchers: 0 });

    const unknown = await runCli(
      ['publish'],
      stack.env,
      `${event('1', TYPE)}\n${event('2', 'payment.lost')}`,
    );
    const known = await runCli(['publish'], stack.env, event('1', TYPE));

    expect(unknown.stderr).toBe(
      'standard input, line 2: type payment.lost is not in the catalog\nNothing was published.',
    );
    expect(known.stdout).toBe('Published 1 event');
  });

  it('says how far it got when Kafka refuses a batch midway', async () => {
    const topic = await createEventsTopic({ 'max.message.bytes': '900000' });
    const input = [event('1'), event('2'), event(`"${'x'.repeat(950_000)}"`), event('4')].join('\n');

    const { exitCode, stderr } = await runCli(['publish'], topic.env, input);

    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/refused the write .* Published 2 of 4 events; .* line 3 on/);
    expect((await topic.read()).map(dataOf)).toEqual(['1', '2']);
  });

  it('gives one message for a missing file, a missing topic and an unreachable Kafka', async () => {
    const { env } = await createEventsTopic();
    const absent = join(await tempDir(), 'absent.json');
    const outage = await startBrokerOutage();

    const results = await Promise.all([
      runCli(['publish', absent], env),
      runCli(['publish'], { ...env, HOOKRAIL_TOPIC_PREFIX: randomUUID() }, event('1')),
      runCli(['publish'], { KAFKA_BROKERS: outage.brokers }, event('1')),
    ]);

    expect(results.map(({ exitCode }) => exitCode)).toEqual([1, 1, 1]);
    expect(results.map(({ stderr }) => stderr)).toEqual([
      expect.stringMatching(/^Cannot read .*absent.json: there is no such file$/),
      expect.stringMatching(/^Kafka has no topic .*hookrail migrate.* Published 0 of 1 event;.*$/),
      expect.stringMatching(/^Kafka at .* cannot be reached .* Published 0 of 1 event;.*$/),
    ]);
  });
});

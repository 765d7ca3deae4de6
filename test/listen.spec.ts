import { describe, expect, it } from 'vitest';
import { newSigningSecret, sign, signingKey } from '#domain/signing.js';
import { runCli, startCli } from './support/cli.js';

async function startListener(...flags: string[]) {
  const listener = startCli(['listen', ...flags], { PORT: '0' });
  const [, url, port] = await listener.waitFor(/Listening on (http:\/\/127\.0\.0\.1:(\d+))/);

  async function post(id: string, secret: string, body = '{"data":10.50}', type = 'payment.paid') {
    const timestamp = Math.floor(Date.now() / 1000);
    const headers = {
      'webhook-id': id,
      'webhook-timestamp': String(timestamp),
      'webhook-signature': sign(signingKey(secret), id, timestamp, Buffer.from(body)),
      'webhook-event-type': type,
      'webhook-attempt': '2',
    };
    return (await fetch(`${url}/any/path`, { method: 'POST', headers, body })).status;
  }
  return { ...listener, port: port!, post };
}

describe('hookrail listen', () => {
  it.each([
    ['generated', newSigningSecret()],
    ['plain-text', 'a secret, não encoded'],
  ])('verifies with a %s secret, and refuses another', async (_, secret) => {
    const listener = await startListener('--secret', secret);

    expect(await listener.post('whd_good', secret)).toBe(204);
    expect(await listener.post('whd_forged', newSigningSecret())).toBe(401);

    const { exitCode, stdout } = await listener.stop('SIGINT');
    expect(exitCode).toBe(0);
    expect(stdout).toMatch(/whd_good +payment.paid +attempt 2 +verified.*\n +\{"data":10.50\}/);
    expect(stdout).toMatch(/whd_forged .* REFUSED \(bad signature.* 401/);
    expect(stdout.match(/verified/g)).toHaveLength(1);
  });

  it('says that it does not verify without a secret, and keeps control characters off the terminal', async () => {
    const listener = await startListener();

    expect(await listener.post('whd_1', 'any', '\x1b[2J\r\u202e\nfake line', 'a\x9bb')).toBe(204);
    expect(await listener.post('whd_2', 'any', 'x'.repeat(3e6))).toBe(413);

    const { stdout } = await listener.stop();
    expect(stdout).toContain('does not verify');
    expect(stdout).not.toContain('verified');
    expect(stdout).toContain('a\\u009bb');
    expect(stdout).toContain('  \\u001b[2J\\u000d\\u202e\n  fake line');
  });

  it('gives one message for a busy port, a bad port and a bad secret', async () => {
    const { port } = await startListener();

    const results = await Promise.all([
      runCli(['listen', '--port', port]),
      runCli(['listen', '--port', 'http']),
      runCli(['listen', '--port', '0', '--secret', 'whsec_!']),
      runCli(['listen', '--port', '0', '--secret', '']),
    ]);

    expect(results.map(({ exitCode, stderr }) => `${exitCode} ${stderr}`)).toEqual([
      expect.stringMatching(/^1 Cannot listen .*in use.*$/),
      expect.stringMatching(/^1 --port must be a whole number.*$/),
      expect.stringMatching(/^1 --secret must be .*$/),
      expect.stringMatching(/^1 --secret must be .*$/),
    ]);
  });
});

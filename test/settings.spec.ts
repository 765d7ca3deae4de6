import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, inject, it } from 'vitest';
import { runCli, tempDir } from './support/cli.js';

const goodSettings = () => ({
  DATABASE_URL: inject('postgresUrl'),
  KAFKA_BROKERS: inject('brokers'),
  HOOKRAIL_OPERATOR_KEY: randomBytes(24).toString('hex'),
  HOOKRAIL_ENCRYPTION_KEY: randomBytes(32).toString('base64'),
  PORT: '0',
});

describe('a bad setting', () => {
  it.each([
    ['api', 'HOOKRAIL_OPERATOR_KEY', 'hunter2'],
    ['api', 'HOOKRAIL_OPERATOR_KEY', undefined],
    ['dispatcher', 'HOOKRAIL_ENCRYPTION_KEY', 'hunter2'],
    ['dispatcher', 'HOOKRAIL_ALLOWED_NETWORKS', '127.0.0.0/8,hunter2'],
    ['dispatcher', 'SMTP_URL', 'http://user:hunter2@127.0.0.1:2525'],
    ['dispatcher', 'SMTP_URL', 'smtp://user:hunter2#@127.0.0.1:2525'],
    ['api', 'SMTP_URL', 'smtp:hunter2'],
    ['dispatcher', 'HOOKRAIL_MAIL_FROM', 'hunter2'],
    ['dispatcher', 'HOOKRAIL_MAIL_FROM', 'a@example.com, hunter2@example.com'],
    ['dispatcher', 'HOOKRAIL_MAIL_FROM', 'A\r\nBcc: hunter2 <a@example.com>'],
    ['api', 'HOOKRAIL_PORTAL_LOGO', 'hunter2.html'],
    ['migrate', 'DATABASE_URL', 'mysql://root:hunter2@127.0.0.1/db'],
    ['publish', 'KAFKA_BROKERS', undefined],
    ['listen', 'PORT', 'hunter2'],
  ])('stops %s with one message that names %s, and not its value (%s)', async (command, name, value) => {
    const { exitCode, stdout, stderr } = await runCli([command], { ...goodSettings(), [name]: value });

    expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: '' });
    expect(stderr).toMatch(new RegExp(`^.*${name} (must|is required).*$`));
    expect(stderr).not.toContain('hunter2');
  });

  it('stops dev before it starts any service', async () => {
    const dir = await tempDir();

    const { exitCode, stderr } = await runCli(['dev', '--dir', dir], { HOOKRAIL_LOG_RETENTION: 'hunter2' });

    expect(exitCode).toBe(1);
    expect(stderr).toMatch(/^.*HOOKRAIL_LOG_RETENTION must.*$/);
    expect(stderr).not.toContain('hunter2');
    expect(existsSync(join(dir, 'services'))).toBe(false);
  });
});

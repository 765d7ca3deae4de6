import { once } from 'node:events';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import axios from 'axios';
import { expect, it, onTestFinished, vi } from 'vitest';
import { Masker } from '#domain/masking.js';
import { requestToken } from './token-request.js';

async function tokenFrom(listener: RequestListener, timeoutMs: number) {
  const server = createServer(listener);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const tokenUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
  return requestToken('unguarded', {
    auth: { type: 'oauth2', tokenUrl, clientId: 'id', clientSecret: 'secret', clientAuthentication: 'basic' },
    userAgent: 'Hookrail',
    timeoutMs,
    masker: new Masker([]),
  });
}

it("gives up on the operator's token server when its answer drips", async () => {
  const drip: RequestListener = (_, response) => {
    const dripping = setInterval(() => response.write(' '), 20);
    response.on('close', () => clearInterval(dripping));
  };

  await expect(tokenFrom(drip, 200)).rejects.toThrow('No answer within 0.2s');
});

it("shows the secret to none of the surrounding app's interceptors", async () => {
  const intercept = vi.fn((config) => config);
  axios.interceptors.request.use(intercept);

  expect(await tokenFrom((_, response) => response.end('{"access_token":"t"}'), 4000)).toEqual({
    value: 't',
  });
  expect(intercept).not.toHaveBeenCalled();
});

import fc from 'fast-check';
import { expect, it } from 'vitest';
import { alertUrlSchema, fillAlertUrl, frameOriginSchema, publicUrlSchema } from './portal-settings.js';

const accepted = (schema, texts: string[]) => texts.filter((text) => schema.safeParse(text).success);

it('takes a public URL that a path can be added to', () => {
  expect(publicUrlSchema.parse('HTTPS://Hooks.example.com:443/')).toBe('https://hooks.example.com');
  expect(publicUrlSchema.parse('https://a.test/hooks/')).toBe('https://a.test/hooks');
  const bad = ['a.test', 'ftp://a.test', 'https://a.test#b', 'https://a.test?b', 'https://u:p@a.test'];
  expect(accepted(publicUrlSchema, bad)).toEqual([]);
});

it('takes as a framing origin only what a policy reads as one', () => {
  const good = ['https://app.example.com', 'https://*.example.com', 'http://127.0.0.1:8080'];
  expect(good.map((text) => frameOriginSchema.parse(text))).toEqual(good);
  const bad = ['*', 'https://*', 'https:', "'self'", 'https://a.test;b', 'https://a.test/b', 'http://[::1]'];
  expect(accepted(frameOriginSchema, bad)).toEqual([]);
});

it('refuses an alert URL that is no web address, or has an unknown placeholder', () => {
  const good = ['https://a.test', 'https://{workspaceId}.a.test/#/hooks/{endpointId}'];
  const bad = [
    '/hooks',
    'mailto:a@a.test',
    'https://a.test/{token}',
    'https://a.test/a\nb',
    'https://u:p@a.test',
  ];
  expect(accepted(alertUrlSchema, [...good, ...bad])).toEqual(good);
});

it('carries any id through an alert URL unchanged', () => {
  const property = fc.property(fc.string(), fc.string(), (workspaceId, endpointId) => {
    const url = fillAlertUrl('https://a.test/?w={workspaceId}&e={endpointId}', { workspaceId, endpointId });
    expect(Object.fromEntries(new URL(url).searchParams)).toEqual({ w: workspaceId, e: endpointId });
  });
  fc.assert(property, { seed: 1 });
});

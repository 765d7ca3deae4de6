import { describe, expect, it } from 'vitest';
import { compose, type AlertFacts } from './compose.js';

const alert: AlertFacts = {
  kind: 'failing',
  locale: 'en',
  workspaceId: 'acme:eu',
  workspaceName: 'Acme',
  endpointId: 'whe_1',
  url: 'https://***@hooks.example.com/in?***',
  failingSince: new Date('2027-03-04T00:06:07Z'),
  lastError: 'HTTP 503',
  deliveries: 1,
};

describe('the wording of an alert', () => {
  it.each([
    ['en', 'failing', 1, 'A webhook endpoint is failing'],
    ['en', 'exhausted', 1, '1 webhook delivery ran out of attempts'],
    ['en', 'exhausted', 1200, '1,200 webhook deliveries ran out of attempts'],
    ['en', 'disabled', 0, 'A webhook endpoint was disabled'],
    ['pt-BR', 'failing', 1, 'Um endpoint de webhook está falhando'],
    ['pt-BR', 'exhausted', 1, '1 entrega de webhook esgotou as tentativas'],
    ['pt-BR', 'exhausted', 1200, '1.200 entregas de webhook esgotaram as tentativas'],
    ['pt-BR', 'disabled', 0, 'Um endpoint de webhook foi desativado'],
  ] as const)('in %s, for %s with %i, gives every fact', (locale, kind, deliveries, headline) => {
    const { subject, text, html } = compose({ ...alert, locale, kind, deliveries });

    expect(subject).toBe(`[Acme] ${headline}: hooks.example.com`);
    for (const body of [text, html]) {
      for (const fact of [headline, 'Acme', alert.url, 'whe_1', 'HTTP 503']) expect(body).toContain(fact);
      expect(body).toMatch(locale === 'en' ? /March 4, 2027.* 00:06 UTC/ : /4 de março de 2027.* 00:06 UTC/);
    }
    expect(html).toContain(`lang="${locale}"`);
  });

  it.each([
    ['en', 'deliveries were cancelled'],
    ['pt-BR', 'foram canceladas'],
  ])('in %s, says what disabling did and how to undo it', (locale, cancelled) => {
    const { text } = compose({ ...alert, locale, kind: 'disabled' });

    expect(text).toContain(cancelled);
    expect(text).toContain('POST /api/v1/endpoints/whe_1/enable');
  });

  it("links to the operator's page, if there is one", () => {
    const { text, html } = compose(alert, 'https://app.example.com/{workspaceId}?a=1&endpoint={endpointId}');

    expect(text).toContain('\nhttps://app.example.com/acme%3Aeu?a=1&endpoint=whe_1\n');
    expect(html).toContain('href="https://app.example.com/acme%3Aeu?a=1&amp;endpoint=whe_1"');
    expect(compose(alert).html).not.toContain('href');
  });

  it('keeps outside text as text, on one line', () => {
    const outside = '<img src="x">\r\nURL: \u202efake';
    const { subject, text, html } = compose({
      ...alert,
      workspaceName: outside,
      url: outside,
      lastError: outside,
    });

    expect(subject).toBe('[<img src="x"> URL:  fake] A webhook endpoint is failing');
    expect(text.match(/^URL/gm)).toHaveLength(1);
    expect(html).not.toContain('<img');
    expect(html).toContain('&lt;img src=&quot;x&quot;&gt;');
  });
});

import { startReceiver } from './receiver.js';
import { until } from './until.js';

/** A loopback collector for OTLP over HTTP. It reads spans that come as JSON. */
export async function startCollector() {
  const receiver = await startReceiver();
  const spans = () =>
    receiver.requests
      .filter(({ url, headers }) => url === '/v1/traces' && headers['content-type'] === 'application/json')
      .flatMap(({ body }) => JSON.parse(body.toString()).resourceSpans)
      .flatMap(({ resource, scopeSpans }) =>
        scopeSpans
          .flatMap((scope: any) => scope.spans)
          .map((span: any) => ({ ...span, ...flatten(resource.attributes), ...flatten(span.attributes) })),
      );
  const spansOf = (eventId: string) => spans().filter((span) => span['hookrail.event.id'] === eventId);
  return {
    receiver,
    url: new URL(receiver.url).origin,
    spansOf,
    /** An event's spans, once there are `count`: that of its routing, then those of its attempts. */
    async waitForSpans(eventId: string, count: number) {
      await until(`${count} spans of ${eventId}`, () => spansOf(eventId).length >= count);
      return spansOf(eventId).sort((a, b) => (a['hookrail.attempt'] ?? 0) - (b['hookrail.attempt'] ?? 0));
    },
  };
}

const flatten = (attributes: { key: string; value: object }[]) =>
  Object.fromEntries(attributes.map(({ key, value }) => [key, Object.values(value)[0]]));

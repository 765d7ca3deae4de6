import {
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  trace,
  type Span,
  type SpanOptions,
} from '@opentelemetry/api';
import type { BasicTracerProvider } from '@opentelemetry/sdk-trace-base';
import type { LeasedDelivery } from '#database/statements/leases.js';
import { formatTraceparent, parseTraceparent } from '#domain/traceparent.js';
import type { FetchedRecord } from '#kafka/fetched-records.js';
import { reportFault } from '#runtime/log.js';
import { withinTime } from '#runtime/persist.js';
import type { BatchPlan } from '../router/batch-plan.js';
import type { Outcome } from '../sender/outcome.js';
import type { Target } from '../sender/target.js';

const FLUSH_WITHIN_MS = 3000;

/** Makes the spans. They hold ids and codes, and no URL paths, headers or bodies. */
export class Tracer {
  private readonly tracer;

  constructor(private readonly provider: BasicTracerProvider) {
    this.tracer = provider.getTracer('hookrail');
  }

  /**
   * Starts a span for each event and rejection, and gives each event the `traceparent` to store. Call what it
   * returns once the plan is stored: the spans of a plan that is made again never end, and are not sent.
   */
  startRouting({ events, rejections }: BatchPlan): () => void {
    const routed = events.map((event) => {
      const span = this.startRecord(event.record, event.workspace, event.id, event.type);
      event.traceparent = formatTraceparent(span.spanContext());
      return span.setAttribute('hookrail.result', event.result);
    });
    const rejected = rejections.map((rejection) => {
      const span = this.startRecord(rejection.record, rejection.workspace, rejection.eventId, rejection.type);
      return fail(span.setAttribute('hookrail.result', 'rejected'), rejection.reason);
    });
    return () => {
      for (const span of [...routed, ...rejected]) span.end();
    };
  }

  startAttempt(parent: unknown, { id, workspace, url }: Target, delivery: LeasedDelivery, agoMs = 0) {
    const span = this.start('deliver', parent, {
      kind: SpanKind.CLIENT,
      startTime: agoMs > 0 ? Date.now() - agoMs : undefined,
      attributes: {
        ...eventAttributes(workspace, delivery.eventId, delivery.type),
        'hookrail.delivery.id': delivery.id,
        'hookrail.endpoint.id': id,
        'hookrail.attempt': delivery.attemptCount + 1,
        'http.request.method': 'POST',
        'server.address': url.hostname,
      },
    });
    return {
      traceparent: formatTraceparent(span.spanContext()),
      end(result: Outcome | Error): void {
        if (result instanceof Error) return fail(span, 'INTERNAL').end();
        if (result.status !== null) span.setAttribute('http.response.status_code', result.status);
        if (result.errorCode !== null) fail(span, result.errorCode);
        span.end();
      },
    };
  }

  /** Sends the last spans, unless the collector is slow to take them. */
  async close(): Promise<void> {
    await withinTime(this.provider.shutdown(), FLUSH_WITHIN_MS).catch((error: unknown) =>
      reportFault('Cannot send the last traces', error),
    );
  }

  private startRecord(record: FetchedRecord, ...event: Parameters<typeof eventAttributes>): Span {
    return this.start('route', record.headers?.traceparent, {
      kind: SpanKind.CONSUMER,
      attributes: {
        ...eventAttributes(...event),
        'messaging.system': 'kafka',
        'messaging.destination.name': record.topic,
        'messaging.destination.partition.id': String(record.partition),
        'messaging.kafka.offset': record.offset,
      },
    });
  }

  private start(name: string, traceparent: unknown, options: SpanOptions): Span {
    // A Kafka header may be repeated, as when a record is passed on. The last is the nearest.
    const parent = parseTraceparent(Array.isArray(traceparent) ? traceparent.at(-1) : traceparent);
    const context = parent ? trace.setSpanContext(ROOT_CONTEXT, { ...parent, isRemote: true }) : ROOT_CONTEXT;
    return this.tracer.startSpan(name, options, context);
  }
}

const eventAttributes = (workspace?: string, id?: string, type?: string) => ({
  'hookrail.workspace.id': workspace,
  'hookrail.event.id': id,
  'hookrail.event.type': type,
});

const fail = (span: Span, code: string): Span =>
  span.setAttribute('error.type', code).setStatus({ code: SpanStatusCode.ERROR });

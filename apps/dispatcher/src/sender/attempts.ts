import { Inject, Injectable } from '@nestjs/common';
import type { EventBody } from '#database/statements/bodies.js';
import type { LeasedDelivery } from '#database/statements/leases.js';
import { envelope } from '#domain/envelope.js';
import { prefixedHeaders } from '#domain/header-names.js';
import type { Masker } from '#domain/masking.js';
import { EXCERPT_BYTES } from '#domain/response-summary.js';
import { sign } from '#domain/signing.js';
import type { Failure } from '#egress/failures.js';
import { HttpClient } from '#egress/http-client.js';
import { Readiness } from '#runtime/readiness.js';
import { SETTINGS } from '#runtime/settings.js';
import { Clock } from '../clock.js';
import type { DispatcherSettings } from '../settings.js';
import { tracer } from '../tracing/tracing.js';
import { ownCopy } from './body-handover.js';
import type { Lease } from './leaser.js';
import { judge, type Outcome } from './outcome.js';
import type { Target } from './target.js';

/** An access token, and what the attempt has been through to get it. */
interface Bearer {
  token: string;
  masker: Masker;
  startedAtMs: number;
  spentMs: number;
}

/** Signs and sends leased deliveries. */
@Injectable()
export class Attempts {
  readonly http: HttpClient;
  private readonly names: ReturnType<typeof prefixedHeaders>;

  constructor(
    private readonly clock: Clock,
    @Inject(SETTINGS) settings: DispatcherSettings,
    readiness: Readiness,
  ) {
    this.http = new HttpClient(settings, settings.HOOKRAIL_MAX_SOCKETS);
    readiness.add('dns', () => this.http.assertReady());
    if (settings.HOOKRAIL_EGRESS_PROXY) readiness.add('proxy', () => this.http.assertProxyReady());
    this.names = prefixedHeaders(settings.HOOKRAIL_HEADER_PREFIX);
  }

  /** Ends with an error only on a fault of Hookrail's own, which must spend no attempt. */
  make(
    target: Target,
    delivery: LeasedDelivery,
    stored: EventBody,
    lease: Lease,
    end: (result: Outcome | Error) => void,
    bearer?: Bearer,
  ): void {
    const { occurredAtMs, data } = stored;
    const { id, eventId, type, isTest } = delivery;
    const body =
      target.options.format === 'raw' ? ownCopy(stored).data : envelope({ id, eventId, type, occurredAtMs, isTest }, data);
    const nowMs = this.clock.now();
    const request = {
      target,
      delivery,
      token: lease.token,
      bytes: body.length,
      startedAtMs: bearer?.startedAtMs ?? nowMs,
    };
    const headers = this.headers(target, delivery, body, nowMs);
    if (bearer) headers.push('authorization', `Bearer ${bearer.token}`);
    const span = tracer?.startAttempt(stored.traceparent, target, delivery);
    if (span) headers.push('traceparent', span.traceparent);
    const { masker } = bearer ?? target;
    this.http.post(
      {
        url: target.url,
        identity: target.identity,
        headers,
        body,
        timeoutMs: target.policy.timeoutMs,
        spentMs: bearer?.spentMs,
        maxResponseBytes: EXCERPT_BYTES + masker.lookAheadBytes,
      },
      (answer) => {
        const result = answer instanceof Error ? answer : judge(request, answer, this.clock.now(), masker);
        span?.end(result);
        end(result);
      },
    );
  }

  /** The outcome of an attempt that did not get as far as its request. */
  fail(
    target: Target,
    delivery: LeasedDelivery,
    stored: EventBody,
    lease: Lease,
    startedAtMs: number,
    failure: Failure,
  ): Outcome {
    const bytes = stored.data.length;
    const request = { target, delivery, token: lease.token, bytes, startedAtMs };
    const outcome = judge(request, { kind: 'unreachable', ...failure }, this.clock.now());
    tracer?.startAttempt(stored.traceparent, target, delivery, outcome.durationMs).end(outcome);
    return outcome;
  }

  close(): void {
    this.http.close();
  }

  private headers(target: Target, delivery: LeasedDelivery, body: Buffer, nowMs: number): string[] {
    const { names } = this;
    const { id } = delivery;
    const timestamp = Math.floor(nowMs / 1000);
    let signature = sign(target.key, id, timestamp, body);
    if (target.previous && nowMs < target.previous.untilMs) {
      signature += ` ${sign(target.previous.key, id, timestamp, body)}`;
    }
    // prettier-ignore
    const headers = [
      'webhook-id', id,
      'webhook-timestamp', String(timestamp),
      'webhook-signature', signature,
      names.eventId, delivery.eventId,
      names.type, delivery.type,
      names.attempt, String(delivery.attemptCount + 1),
      ...target.headers,
    ];
    if (target.signer) headers.push(target.signer.profile.header, target.signer.headerValue(id, nowMs, body));
    if (delivery.isTest) headers.push(names.test, 'true');
    return headers;
  }
}

import { Inject, Injectable } from '@nestjs/common';
import type { EventBody } from '#database/statements/bodies.js';
import type { LeasedDelivery } from '#database/statements/leases.js';
import { prefixedHeaders } from '#domain/header-names.js';
import type { Failure } from '#egress/failures.js';
import { HttpClient } from '#egress/http-client.js';
import { Readiness } from '#runtime/readiness.js';
import { SETTINGS } from '#runtime/settings.js';
import { Clock } from '../clock.js';
import type { DispatcherSettings } from '../settings.js';
import { tracer } from '../tracing/tracing.js';
import type { Lease } from './leaser.js';
import { judge, type Outcome } from './outcome.js';
import { SignedRequest, type Bearer, type SigningContext } from './signed-request.js';
import type { Target } from './target.js';

/** Signs and sends leased deliveries. */
@Injectable()
export class Attempts {
  readonly http: HttpClient;
  private readonly context: SigningContext;

  constructor(
    private readonly clock: Clock,
    @Inject(SETTINGS) settings: DispatcherSettings,
    readiness: Readiness,
  ) {
    this.http = new HttpClient(settings, settings.HOOKRAIL_MAX_SOCKETS);
    readiness.add('dns', () => this.http.assertReady());
    if (settings.HOOKRAIL_EGRESS_PROXY) readiness.add('proxy', () => this.http.assertProxyReady());
    this.context = { clock, names: prefixedHeaders(settings.HOOKRAIL_HEADER_PREFIX) };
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
    try {
      this.http.post(new SignedRequest(this.context, target, delivery, stored, lease.token, end, bearer));
    } catch (error) {
      end(error as Error);
    }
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
}

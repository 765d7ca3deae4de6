import type { EventBody } from '#database/statements/bodies.js';
import type { LeasedDelivery } from '#database/statements/leases.js';
import { envelope } from '#domain/envelope.js';
import type { prefixedHeaders } from '#domain/header-names.js';
import type { Masker } from '#domain/masking.js';
import { EXCERPT_BYTES } from '#domain/response-summary.js';
import { sign } from '#domain/signing.js';
import type { Answer, OutgoingRequest } from '#egress/exchange.js';
import type { Clock } from '../clock.js';
import { tracer } from '../tracing/tracing.js';
import { ownCopy } from './body-handover.js';
import { judge, type Outcome, type SentRequest } from './outcome.js';
import type { Target } from './target.js';

/** An access token, and what the attempt has been through to get it. */
export interface Bearer {
  token: string;
  masker: Masker;
  startedAtMs: number;
  spentMs: number;
}

export interface SigningContext {
  clock: Clock;
  names: ReturnType<typeof prefixedHeaders>;
}

/** The request of one attempt. It is all that the sender holds for it until the answer comes. */
export class SignedRequest implements OutgoingRequest, SentRequest {
  readonly body: Buffer;
  private readonly signedAtMs: number;
  private readonly span;

  constructor(
    private readonly context: SigningContext,
    readonly target: Target,
    readonly delivery: LeasedDelivery,
    stored: EventBody,
    readonly token: number,
    private readonly end: (result: Outcome | Error) => void,
    private readonly bearer?: Bearer,
  ) {
    const { id, eventId, type, isTest } = delivery;
    this.body =
      target.options.format === 'raw'
        ? ownCopy(stored).data
        : envelope({ id, eventId, type, occurredAtMs: stored.occurredAtMs, isTest }, stored.data);
    this.signedAtMs = context.clock.now();
    this.span = tracer?.startAttempt(stored.traceparent, target, delivery);
  }

  get url() {
    return this.target.url;
  }

  get identity() {
    return this.target.identity;
  }

  get timeoutMs() {
    return this.target.policy.timeoutMs;
  }

  get spentMs() {
    return this.bearer?.spentMs;
  }

  get startedAtMs() {
    return this.bearer?.startedAtMs ?? this.signedAtMs;
  }

  get bytes() {
    return this.body.length;
  }

  get maxResponseBytes() {
    return EXCERPT_BYTES + this.masker.lookAheadBytes;
  }

  private get masker() {
    return (this.bearer ?? this.target).masker;
  }

  headers(): string[] {
    const { target, delivery, body, signedAtMs, bearer, span } = this;
    const { names } = this.context;
    const { id } = delivery;
    const timestamp = Math.floor(signedAtMs / 1000);
    let signature = sign(target.key, id, timestamp, body);
    if (target.previous && signedAtMs < target.previous.untilMs) {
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
    if (target.signer)
      headers.push(target.signer.profile.header, target.signer.headerValue(id, signedAtMs, body));
    if (delivery.isTest) headers.push(names.test, 'true');
    if (bearer) headers.push('authorization', `Bearer ${bearer.token}`);
    if (span) headers.push('traceparent', span.traceparent);
    return headers;
  }

  onAnswer(answer: Answer | Error): void {
    const result =
      answer instanceof Error ? answer : judge(this, answer, this.context.clock.now(), this.masker);
    this.span?.end(result);
    this.end(result);
  }
}

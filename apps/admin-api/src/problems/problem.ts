import { STATUS_CODES } from 'node:http';
import { z } from 'zod';

export const PROBLEM_TYPE = 'application/problem+json';

export const statusByCode = {
  VALIDATION_FAILED: 400,
  WEBHOOK_URL_FORBIDDEN: 400,
  WEBHOOK_EVENT_TYPE_INVALID: 400,
  WEBHOOK_HEADER_INVALID: 400,
  WEBHOOK_DELIVERY_IS_TEST: 400,
  WEBHOOK_RESEND_LIMIT_REACHED: 400,
  API_KEY_INVALID: 401,
  API_KEY_SCOPE_REQUIRED: 403,
  ROUTE_NOT_FOUND: 404,
  API_KEY_NOT_FOUND: 404,
  EVENT_TYPE_NOT_FOUND: 404,
  EVENT_NOT_FOUND: 404,
  JOB_NOT_FOUND: 404,
  POLICY_NOT_FOUND: 404,
  PORTAL_SESSION_NOT_FOUND: 404,
  REJECTED_EVENT_NOT_FOUND: 404,
  SIGNATURE_PROFILE_NOT_FOUND: 404,
  SOURCE_NOT_FOUND: 404,
  WORKSPACE_NOT_FOUND: 404,
  WEBHOOK_ENDPOINT_NOT_FOUND: 404,
  WEBHOOK_DELIVERY_NOT_FOUND: 404,
  REQUEST_TIMEOUT: 408,
  IDEMPOTENCY_KEY_IN_USE: 409,
  JOB_LIMIT_REACHED: 409,
  POLICY_BUILT_IN: 409,
  REJECTED_EVENT_BODY_EXPIRED: 409,
  REJECTED_EVENT_UNUSABLE: 409,
  SIGNATURE_PROFILE_IN_USE: 409,
  WORKSPACE_BEING_ERASED: 409,
  WEBHOOK_ENDPOINT_LIMIT_REACHED: 409,
  WEBHOOK_ENDPOINT_NOT_ACTIVE: 409,
  WEBHOOK_DELIVERY_BODY_EXPIRED: 409,
  WEBHOOK_DELIVERY_IN_PROGRESS: 409,
  PAYLOAD_TOO_LARGE: 413,
  IDEMPOTENCY_KEY_REUSED: 422,
  RATE_LIMITED: 429,
  HEADERS_TOO_LARGE: 431,
  INTERNAL_ERROR: 500,
  SERVICE_UNAVAILABLE: 503,
} as const;

export type ProblemCode = keyof typeof statusByCode;

const fieldErrorSchema = z.object({ field: z.string(), message: z.string() });
export type FieldError = z.output<typeof fieldErrorSchema>;

export const problemSchema = z.object({
  type: z.literal('about:blank'),
  title: z.string(),
  status: z.int(),
  code: z.enum(Object.keys(statusByCode) as ProblemCode[]),
  detail: z.string(),
  errors: z.array(fieldErrorSchema).optional(),
});

/** A refusal that the caller is shown. Its text names fields, and never quotes their values. */
export class Problem extends Error {
  constructor(
    readonly code: ProblemCode,
    detail: string,
    readonly errors?: FieldError[],
  ) {
    super(detail);
  }

  static inFields(errors: FieldError[], code: ProblemCode = 'VALIDATION_FAILED'): Problem {
    return new Problem(code, errors.map(({ message }) => message).join('; '), errors);
  }

  /** `fault` completes a sentence that starts with the field's name. */
  static inField(field: string, fault: string, code?: ProblemCode): Problem {
    return Problem.inFields([{ field, message: `${field} ${fault}` }], code);
  }

  /** As RFC 9457 has it. */
  toDocument(): z.output<typeof problemSchema> {
    const { code, message: detail, errors } = this;
    const status = statusByCode[code];
    return { type: 'about:blank', title: STATUS_CODES[status]!, status, code, detail, errors };
  }
}

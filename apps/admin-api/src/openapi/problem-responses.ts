import { STATUS_CODES } from 'node:http';
import type { ResponseObject } from '@nestjs/swagger';
import { PROBLEM_TYPE, statusByCode, type ProblemCode } from '../problems/problem.js';
import { passingCodes } from '../problems/send-problem.js';

const codesOf = (status: number) =>
  (Object.keys(statusByCode) as ProblemCode[]).filter((code) => statusByCode[code] === status);

export const problemResponseName = (status: number): string => STATUS_CODES[status]!.replaceAll(' ', '');

export const problemStatuses: number[] = [...new Set(Object.values(statusByCode))];

export function problemResponse(status: number): ResponseObject {
  const codes = codesOf(status);
  const retryAfter = { description: 'Seconds to wait, if waiting helps.', schema: { type: 'integer' } };
  return {
    description: `${STATUS_CODES[status]}: ${codes.map((code) => `\`${code}\``).join(', ')}`,
    ...(codes.some((code) => passingCodes.includes(code)) && { headers: { 'Retry-After': retryAfter } }),
    content: { [PROBLEM_TYPE]: { schema: { $ref: '#/components/schemas/Problem' } } },
  };
}

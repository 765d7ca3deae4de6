import { prefixedHeaders } from '#domain/header-names.js';
import { MASK } from '#domain/masking.js';
import { Problem } from '../problems/problem.js';

const NAME = /^[\w!#$%&'*+.^`|~-]{1,128}$/;
const VALUE = /^[\t -~]*$/;
const LONGEST_VALUE = 4096;

/** They describe the body, the connection or the trace, or ask for an answer that the log could not read. */
const RESERVED = new Set([
  'accept-encoding',
  'connection',
  'content-encoding',
  'content-length',
  'content-type',
  'expect',
  'host',
  'http2-settings',
  'keep-alive',
  'proxy-connection',
  'te',
  'traceparent',
  'trailer',
  'transfer-encoding',
  'upgrade',
]);

interface HeaderContext {
  /** The operator's own, beside `webhook-`. */
  prefix: string;
  hasUserinfo: boolean;
}

/** The headers as they will be sent. Refuses those that would doom every attempt. */
export function checkHeaders(
  headers: Record<string, string>,
  context: HeaderContext,
): Record<string, string> {
  const seen = new Set<string>();
  const checked = Object.entries(headers).map(([name, value], index) => {
    // A whole line given as a name would hold its secret, so a bad name is not repeated.
    if (!NAME.test(name))
      throw invalid('headers', `has a name that HTTP does not allow, in place ${index + 1}`);
    const lowerName = name.toLowerCase();
    const fault = seen.has(lowerName)
      ? 'is given twice'
      : (nameFault(lowerName, context) ?? valueFault(value));
    if (fault) throw invalid(`headers.${name}`, fault);
    seen.add(lowerName);
    return [name, value.trim()] as const;
  });
  return Object.fromEntries(checked);
}

/** Checks the header of a signature profile, which has to suit any endpoint. */
export function checkSignatureHeader(name: string, prefix: string): void {
  if (!NAME.test(name)) throw invalid('header', 'is a name that HTTP does not allow');
  const lowerName = name.toLowerCase();
  const isTaken = lowerName === 'authorization' || lowerName === 'user-agent';
  const fault = isTaken ? 'is reserved' : nameFault(lowerName, { prefix, hasUserinfo: false });
  if (fault) throw invalid('header', fault);
}

export const clashingName = (headers: Record<string, string>, signatureHeader: string) =>
  Object.keys(headers).find((own) => own.toLowerCase() === signatureHeader.toLowerCase());

export function checkNoClash(headers: Record<string, string>, signatureHeader: string): void {
  const name = clashingName(headers, signatureHeader);
  if (name) throw invalid(`headers.${name}`, "is the header of the endpoint's signatureProfile");
}

const invalid = (field: string, fault: string) => Problem.inField(field, fault, 'WEBHOOK_HEADER_INVALID');

function nameFault(name: string, { prefix, hasUserinfo }: HeaderContext): string | undefined {
  // A short prefix such as `x-` must not take every name that starts with it.
  const isPrefixed = Object.values(prefixedHeaders(prefix)).includes(name);
  if (RESERVED.has(name) || name.startsWith('webhook-') || isPrefixed) return 'is reserved';
  if (name === 'authorization' && hasUserinfo) return 'cannot be sent beside the credentials in the URL';
  return undefined;
}

function valueFault(value: string): string | undefined {
  if (value.length > LONGEST_VALUE) return `must have at most ${LONGEST_VALUE} characters`;
  if (!VALUE.test(value)) return 'must be printable ASCII on one line';
  if (value === MASK) return 'is a mask; give the real value';
  return undefined;
}

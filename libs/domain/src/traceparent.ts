const TRACEPARENT = /^(?!ff)([\da-f]{2})-(?!0{32})([\da-f]{32})-(?!0{16})([\da-f]{16})-([\da-f]{2})(-|$)/;

export interface TraceContext {
  traceId: string;
  spanId: string;
  traceFlags: number;
}

/** Reads a W3C `traceparent` header. As the standard says, a malformed one counts as none. */
export function parseTraceparent(header: unknown): TraceContext | undefined {
  const text = Buffer.isBuffer(header) ? header.toString('latin1') : header;
  const match = typeof text === 'string' ? TRACEPARENT.exec(text.trim()) : null;
  if (!match) return undefined;
  const [, version, traceId, spanId, flags, more] = match;
  // Only a later version may have further fields.
  if (version === '00' && more) return undefined;
  return { traceId: traceId!, spanId: spanId!, traceFlags: parseInt(flags!, 16) };
}

export const formatTraceparent = ({ traceId, spanId, traceFlags }: TraceContext): string =>
  `00-${traceId}-${spanId}-${traceFlags.toString(16).padStart(2, '0')}`;

/** The header as it may be passed on, if it is one. */
export function cleanTraceparent(header: unknown): string | undefined {
  const context = parseTraceparent(header);
  return context && formatTraceparent(context);
}

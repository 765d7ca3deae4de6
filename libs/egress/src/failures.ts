import type { AttemptErrorCode } from '#domain/states.js';
import { ForbiddenAddressError } from './address-guard.js';
import { TlsError } from './connection.js';
import { ProxyError, TunnelError } from './forward-proxy.js';
import { DnsError } from './name-resolver.js';

export interface Failure {
  code: AttemptErrorCode;
  message: string;
}

type SystemError = NodeJS.ErrnoException & { reason?: string; errors?: SystemError[] };

const OUT_OF_RESOURCES = new Set(['EMFILE', 'ENFILE', 'ENOBUFS', 'ENOMEM']);
const CLOSED = new Set(['UND_ERR_SOCKET', 'ECONNRESET', 'EPIPE']);
/** undici reports a mismatch of length for any fault in a head that has got past its Content-Length. */
const MALFORMED = new Set(['UND_ERR_HEADERS_OVERFLOW', 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH']);

const connectionFaults: Record<string, string> = {
  ECONNREFUSED: 'The connection was refused',
  ETIMEDOUT: 'The connection timed out',
  EHOSTUNREACH: 'The host is unreachable',
  ENETUNREACH: 'The network is unreachable',
};

const codeOf = (error: SystemError) => error.code ?? error.errors?.[0]?.code ?? error.name;

/** This machine's trouble, for which no receiver is to blame. */
export const isOwnFault = (error: Error): boolean =>
  error instanceof ProxyError || OUT_OF_RESOURCES.has(codeOf(error));

export const isClosedByReceiver = (error: Error): boolean => CLOSED.has(codeOf(error));

/** Words for the delivery log. Addresses stay out of them, since customers read it. */
export function describeFailure(error: Error, hasClientCertificate = false): Failure {
  const code = codeOf(error);
  if (error instanceof ForbiddenAddressError) return { code: 'ADDRESS_FORBIDDEN', message: error.message };
  if (error instanceof DnsError) return { code: 'DNS_ERROR', message: error.message };
  if (error instanceof TunnelError) return { code: 'CONNECTION_ERROR', message: error.message };
  // With TLS 1.3, a receiver's objection comes only after the handshake seems done.
  if (error instanceof TlsError || code.startsWith('ERR_SSL_')) {
    const cause = (error.cause ?? error) as SystemError;
    return { code: 'TLS_ERROR', message: `TLS failed: ${cause.reason ?? cause.message} (${codeOf(cause)})` };
  }
  if (error.name === 'HTTPParserError' || MALFORMED.has(code)) {
    return { code: 'INVALID_RESPONSE', message: `The answer is not valid HTTP: ${error.message}` };
  }
  const fault = CLOSED.has(code) ? 'The connection was closed before an answer came' : connectionFaults[code];
  // Some servers hang up on a certificate without saying why.
  const hint =
    hasClientCertificate && CLOSED.has(code) ? '; the client certificate may have been refused' : '';
  return { code: 'CONNECTION_ERROR', message: `${fault ?? 'The connection failed'} (${code})${hint}` };
}

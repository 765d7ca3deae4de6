/** The portal shows text that strangers wrote, so a browser may run and load nothing but its own files. */
export function securityHeaders(frameOrigins: string[]): Record<string, string> {
  const isFramed = frameOrigins.length > 0;
  const policy = [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self' data:",
    "connect-src 'self'",
    "font-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    `frame-ancestors ${isFramed ? frameOrigins.join(' ') : "'none'"}`,
  ];
  return {
    'content-security-policy': policy.join('; '),
    'cross-origin-opener-policy': 'same-origin',
    'referrer-policy': 'no-referrer',
    'x-content-type-options': 'nosniff',
    'x-robots-tag': 'noindex',
    ...(!isFramed && { 'x-frame-options': 'DENY' }),
  };
}

/** An SVG file that is opened by itself is a document, which could otherwise run a script. */
export const IMAGE_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox";

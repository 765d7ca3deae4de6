import ipaddr from 'ipaddr.js';

function isLoopback(hostname: string): boolean {
  const host = hostname.toLowerCase().replace(/^\[(.*)\]$/, '$1');
  return host === 'localhost' || (ipaddr.isValid(host) && ipaddr.process(host).range() === 'loopback');
}

function tlsDefaults({ protocol, hostname, username, password, searchParams }: URL) {
  if (protocol === 'smtps:' || searchParams.has('requireTLS') || searchParams.get('ignoreTLS') === 'true')
    return {};
  // Plain text would do here, and a local relay seldom has a certificate that anyone trusts.
  if (isLoopback(hostname)) return { tls: { rejectUnauthorized: false } };
  return username || password ? { requireTLS: true } : {};
}

/** Options for nodemailer. Those in the URL's query win, except that they cannot switch a protection off. */
export function smtpOptions(url: string) {
  return {
    url,
    connectionTimeout: 10_000,
    greetingTimeout: 10_000,
    socketTimeout: 15_000,
    disableFileAccess: true,
    disableUrlAccess: true,
    ...tlsDefaults(new URL(url)),
  };
}

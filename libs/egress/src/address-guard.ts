import ipaddr from 'ipaddr.js';

type Address = ipaddr.IPv4 | ipaddr.IPv6;
type Network = [Address, number];

const GLOBAL_IPV6 = ipaddr.parseCIDR('2000::/3');
/** Azure serves its hosts' metadata at this address, though it lies in a public range. */
const AZURE_PLATFORM = '168.63.129.16';

export class ForbiddenAddressError extends Error {}

const within = (address: Address, network: Network) =>
  address.kind() === network[0].kind() && address.match(network);

function isPublic(address: Address): boolean {
  if (address.range() !== 'unicast') return false;
  return address.kind() === 'ipv4' ? address.toString() !== AZURE_PLATFORM : within(address, GLOBAL_IPV6);
}

/** Keeps customers' URLs away from the operator's own network. */
export class AddressGuard {
  constructor(private readonly allowed: readonly Network[]) {}

  /** Those of a host's addresses that may be called. Throws when there are none. */
  permitted(addresses: readonly string[], protocol: string): string[] {
    const parsed = addresses.map((text) => ({ text, address: ipaddr.process(text) }));
    const permitted = parsed.filter(
      ({ address }) =>
        this.allowed.some((network) => within(address, network)) ||
        (protocol === 'https:' && isPublic(address)),
    );
    if (permitted.length > 0) return permitted.map(({ text }) => text);
    // The address stays out of the message, which the customer reads.
    throw new ForbiddenAddressError(
      parsed.some(({ address }) => isPublic(address))
        ? 'The URL must use HTTPS'
        : 'The URL leads to a private or reserved address',
    );
  }
}

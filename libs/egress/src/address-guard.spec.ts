import ipaddr from 'ipaddr.js';
import { expect, it } from 'vitest';
import { AddressGuard } from './address-guard.js';

const closed = new AddressGuard([]);
const opened = new AddressGuard([ipaddr.parseCIDR('10.1.0.0/16')]);

// prettier-ignore
it.for([
  '127.0.0.1', '0.0.0.0', '10.0.0.1', '172.16.0.1', '192.168.1.1', '169.254.169.254', '100.100.100.200',
  '168.63.129.16', '192.0.0.192', '198.18.0.1', '224.0.0.1', '255.255.255.255', '::', '::1', 'fe80::1',
  'fd00:ec2::254', '::ffff:127.0.0.1', '::7f00:1', '64:ff9b::a00:1', '2002:7f00:1::', 'fec0::1',
])('refuses %s', (address) => {
  expect(() => closed.permitted([address], 'https:')).toThrow('private or reserved');
});

it('allows public addresses over HTTPS alone', () => {
  const addresses = ['93.184.215.14', '2606:2800:21f:cb07::1'];
  expect(closed.permitted(addresses, 'https:')).toEqual(addresses);
  expect(() => opened.permitted(addresses, 'http:')).toThrow('HTTPS');
});

it('allows listed networks over either, and drops the other addresses of a name', () => {
  expect(opened.permitted(['10.2.0.1', '10.1.0.1', '93.184.215.14'], 'http:')).toEqual(['10.1.0.1']);
  expect(opened.permitted(['10.2.0.1', '93.184.215.14'], 'https:')).toEqual(['93.184.215.14']);
});

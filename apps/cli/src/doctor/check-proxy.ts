import { ForwardProxy } from '#egress/forward-proxy.js';
import { describeError } from '#runtime/log.js';
import type { ProxyAddress } from '#runtime/proxy-settings.js';
import { fault, ok, type Finding } from './finding.js';

/** Asks the proxy about itself. It opens no tunnel. */
export async function checkProxy(address: ProxyAddress): Promise<Finding[]> {
  try {
    await new ForwardProxy(address).assertAnswering();
    return [ok('proxy', 'Answers')];
  } catch (error) {
    return [
      fault('proxy', describeError(error).message, 'Check the address and login in HOOKRAIL_EGRESS_PROXY.'),
    ];
  }
}

import { Webhook } from 'standardwebhooks';
import type { Received } from './receiver.js';

/** Checks the signature with the Standard Webhooks library, and returns the parsed body. */
export const verify = (secret: string, { body, headers }: Received): any =>
  new Webhook(secret).verify(body, headers);

/** The bytes of `data` in a request body. */
export const dataOf = ({ body }: Received) => body.subarray(body.indexOf(',"data":') + 8, -1).toString();

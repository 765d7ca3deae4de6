import { storableText } from './names.js';

/** As in RFC 6901. */
export const jsonPointerSchema = storableText
  .max(1000)
  .regex(/^(\/([^/~]|~[01])*)*$/, 'must be a JSON pointer, such as /payment/id');

export const stepsOf = (pointer: string): string[] =>
  pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));

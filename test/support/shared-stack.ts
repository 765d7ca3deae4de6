import { afterAll } from 'vitest';
import { startStack, type StackOptions } from './stack.js';

/** One stack for all the tests of a file. Call it at the top level. */
export async function sharedStack(options?: StackOptions) {
  const stack = await startStack(options);
  afterAll(() => stack[Symbol.asyncDispose]());
  return stack;
}

// A process that owns a local stack, for tests that kill it or change its environment.
// Takes the stack's options as JSON, and prints one line of JSON: the services, or the error.
import { startLocalStack } from '#local-stack/local-stack.js';

process.on('SIGINT', () => console.log('{"interrupted":true}'));
// Stays no longer than the test that started it.
process.stdin.on('end', () => process.exit()).resume();

try {
  const { kafka, postgres } = await startLocalStack(JSON.parse(process.argv[2]));
  console.log(JSON.stringify({ kafka, postgres }));
} catch (error) {
  console.log(JSON.stringify({ error: { type: error.constructor.name, message: error.message } }));
}

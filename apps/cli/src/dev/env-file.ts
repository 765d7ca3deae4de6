import { UserError } from '#runtime/user-error.js';

/** Text that dotenv and a shell read alike. They share no way to escape, so each value gets quotes it lacks. */
export function envFileText(variables: Record<string, string>): string {
  return Object.entries(variables)
    .map(([name, value]) => `${name}=${quoted(name, value)}\n`)
    .join('');
}

function quoted(name: string, value: string): string {
  if (/^[\w@%+=:,./-]*$/.test(value)) return value;
  if (!/['\r]|\\$/.test(value)) return `'${value}'`;
  if (!/["$`\\!\r]/.test(value)) return `"${value}"`;
  throw new UserError(`${name} mixes quotes and special characters in a way that a dotenv file cannot hold`);
}

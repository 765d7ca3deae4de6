/** A pattern is an exact type, `*`, or a family such as `deal.*`, which covers nested and future types. */
export function matchesType(pattern: string, type: string): boolean {
  return (
    pattern === type || pattern === '*' || (pattern.endsWith('.*') && type.startsWith(pattern.slice(0, -1)))
  );
}

import { useSearchParams } from 'react-router';

/** A list's filters, kept in the address. Changing one goes back to the first page. */
export function useFilters<Name extends string>(...names: Name[]) {
  const [search, setSearch] = useSearchParams();
  const values = Object.fromEntries(names.map((name) => [name, search.get(name) || undefined]));

  function set(changes: Partial<Record<Name, string | null>>) {
    const next = new URLSearchParams(location.search);
    next.delete('cursor');
    for (const [name, value] of Object.entries<string | null | undefined>(changes)) {
      if (value) next.set(name, value);
      else next.delete(name);
    }
    setSearch(next, { replace: true });
  }

  return {
    values: values as Record<Name, string | undefined>,
    isFiltered: Object.values(values).some(Boolean),
    set,
    clear: () => set(Object.fromEntries(names.map((name) => [name, null])) as Record<Name, null>),
  };
}

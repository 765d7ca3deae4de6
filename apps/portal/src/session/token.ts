import { useSyncExternalStore } from 'react';

const STORAGE_KEY = 'hookrail-token';

type Ending = 'refused' | 'signedOut';

let state: { token: string | null; ending?: Ending } = { token: withStorage((s) => s.getItem(STORAGE_KEY)) };
const listeners = new Set<() => void>();

/** A frame may be denied storage. The token then lasts until the page is reloaded. */
function withStorage<Result>(use: (storage: Storage) => Result): Result | null {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

function change(next: typeof state) {
  state = next;
  const { token } = next;
  withStorage((storage) => (token ? storage.setItem(STORAGE_KEY, token) : storage.removeItem(STORAGE_KEY)));
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void) {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

export const currentToken = () => state.token;
export const endSession = (ending: Ending) => change({ token: null, ending });
export const useToken = () => useSyncExternalStore(subscribe, () => state);

/** A token that no header can carry, as from a link that was cut short with `…`, would never reach the API. */
export const startSession = (token: string) =>
  /^[ -~]+$/.test(token) ? change({ token }) : endSession('refused');

/** Moves the token of a link out of the address, and so out of history and bookmarks. */
export function takeTokenFromAddress(): void {
  const token = new URLSearchParams(location.hash.slice(1)).get('token');
  if (!token) return;
  history.replaceState(history.state, '', location.pathname + location.search);
  startSession(token);
}

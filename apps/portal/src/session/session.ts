import { createContext, use } from 'react';
import type { Answer } from '../api/client';

type Session = Answer<'GET /me'>;

export const SessionContext = createContext<Session | null>(null);

export const useSession = () => use(SessionContext)!;

/** A read-only session is offered no actions. */
export const useCanManage = () => useSession().scopes.includes('webhooks:manage');

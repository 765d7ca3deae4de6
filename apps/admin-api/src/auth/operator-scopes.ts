import type { OperatorScope } from '#database/entities/operator-key.entity.js';
import { API_BASE } from '../http/adapter.js';
import { isReading } from './access.js';

const scopeByPostPath = new Map<string | undefined, OperatorScope>([
  [`${API_BASE}/events`, 'publish'],
  // This is how the operator's pages open a workspace. The session gets no scope that its maker lacks.
  [`${API_BASE}/workspaces/:id/portal-sessions`, 'read'],
]);

/** The scope that lets an operator key call a route, besides `all`. `pattern` is the route as Fastify has it. */
export function operatorScopeFor(method: string, pattern: string | undefined): OperatorScope {
  if (isReading(method)) return 'read';
  return (method === 'POST' && scopeByPostPath.get(pattern)) || 'all';
}

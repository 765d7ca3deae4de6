import { Reflector } from '@nestjs/core';

/**
 * Who may call a route. `workspace` acts in one, and needs `webhooks:read` for a GET and `webhooks:manage`
 * for the rest. `any-key` needs the same scopes and no workspace. A route that says nothing is the operator's.
 */
export const Access = Reflector.createDecorator<'operator' | 'workspace' | 'any-key'>();

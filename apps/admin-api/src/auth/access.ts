import { Reflector } from '@nestjs/core';
import type { Scope } from '#database/entities/api-key.entity.js';

export type AccessLevel = 'operator' | 'workspace' | 'any-key';

/**
 * Who may call a route. `workspace` acts in one, and needs `webhooks:read` for a GET and `webhooks:manage`
 * for the rest. `any-key` needs the same scopes and no workspace. A route that says nothing is the operator's.
 */
export const Access = Reflector.createDecorator<AccessLevel>();

export const accessOf = (handler: object, controller: object): AccessLevel =>
  Reflect.getMetadata(Access.KEY, handler) ?? Reflect.getMetadata(Access.KEY, controller) ?? 'operator';

export const isReading = (method: string): boolean => method === 'GET' || method === 'HEAD';

export const scopeFor = (method: string): Scope => (isReading(method) ? 'webhooks:read' : 'webhooks:manage');

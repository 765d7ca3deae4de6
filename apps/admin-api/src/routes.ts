import { RequestMethod, type Type } from '@nestjs/common';
import { METHOD_METADATA, MODULE_METADATA, PATH_METADATA } from '@nestjs/common/constants.js';
import { MetadataScanner } from '@nestjs/core';
import { AdminApiModule } from './admin-api.module.js';
import { accessOf, type AccessLevel } from './auth/access.js';
import { honoursIdempotencyKey } from './idempotency/once.js';

export interface Route {
  method: string;
  /** Below the API's base, such as `/endpoints/{id}`. */
  path: string;
  access: AccessLevel;
  isIdempotent: boolean;
}

/** Every route, as the controllers declare it. */
export function listRoutes(): Route[] {
  const controllers: Type[] = Reflect.getMetadata(MODULE_METADATA.CONTROLLERS, AdminApiModule);
  return controllers.flatMap((controller) =>
    new MetadataScanner()
      .getAllMethodNames(controller.prototype)
      .map((name): object => controller.prototype[name])
      .filter((handler) => Reflect.hasMetadata(METHOD_METADATA, handler))
      .map((handler) => ({
        method: RequestMethod[Reflect.getMetadata(METHOD_METADATA, handler)]!,
        path: pathOf(controller) + pathOf(handler),
        access: accessOf(handler, controller),
        isIdempotent: honoursIdempotencyKey(handler),
      })),
  );
}

function pathOf(target: object): string {
  const path: string = Reflect.getMetadata(PATH_METADATA, target);
  return path === '/' ? '' : `/${path.replace(/:(\w+)/g, '{$1}')}`;
}

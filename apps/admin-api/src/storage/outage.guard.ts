import { Injectable, type CanActivate, type ExecutionContext } from '@nestjs/common';
import { CatalogCache } from '../event-types/catalog-cache.js';
import { EventsController } from '../events/events.controller.js';
import { Problem } from '../problems/problem.js';

const SILENT_AFTER_MS = 2000;

/** A database that refuses connections fails a request by itself. One that has gone silent would hang it. */
@Injectable()
export class OutageGuard implements CanActivate {
  constructor(private readonly catalog: CatalogCache) {}

  canActivate(context: ExecutionContext): true {
    // Publishing needs no database.
    if (context.getClass() === EventsController || this.catalog.unansweredMs < SILENT_AFTER_MS) return true;
    throw new Problem('SERVICE_UNAVAILABLE', 'The database is not answering');
  }
}

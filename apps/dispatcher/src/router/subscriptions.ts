import { Injectable } from '@nestjs/common';
import { LRUCache } from 'lru-cache';
import { Database } from '#database/database.js';
import {
  CATALOG_SCOPE,
  loadCatalog,
  loadWorkspaceRouting,
  type WorkspaceRouting,
} from '#database/statements/routing.js';
import { Catalog } from '#domain/catalog.js';

const MOST_CACHED_ENDPOINTS = 200_000;

export interface RoutingView {
  catalog: Catalog;
  catalogVersion: number;
  workspaces: Map<string, WorkspaceRouting>;
}

/** Caches the catalog and who subscribes to what. Nothing expires: storing a batch checks the versions. */
@Injectable()
export class Subscriptions {
  private catalog: Omit<RoutingView, 'workspaces'> | undefined;
  private readonly workspaces = new LRUCache<string, WorkspaceRouting>({
    maxSize: MOST_CACHED_ENDPOINTS,
    sizeCalculation: ({ endpoints }) => 1 + endpoints.length,
  });

  constructor(private readonly database: Database) {}

  async view(records: { content: { workspace?: string } }[]): Promise<RoutingView> {
    const workspaceIds = new Set<string>();
    for (const { content } of records) if (content.workspace) workspaceIds.add(content.workspace);
    const workspaces = new Map<string, WorkspaceRouting>();
    const missing: string[] = [];
    for (const id of workspaceIds) {
      const cached = this.workspaces.get(id);
      if (cached) workspaces.set(id, cached);
      else missing.push(id);
    }
    for (const loaded of missing.length > 0 ? await loadWorkspaceRouting(this.database.hot, missing) : []) {
      workspaces.set(loaded.id, loaded);
      this.workspaces.set(loaded.id, loaded);
    }
    if (!this.catalog) {
      const { types, version } = await loadCatalog(this.database.general);
      this.catalog = { catalog: new Catalog(types), catalogVersion: version };
    }
    return { ...this.catalog, workspaces };
  }

  forget(scopes: string[]): void {
    if (scopes.includes(CATALOG_SCOPE)) this.catalog = undefined;
    for (const scope of scopes) this.workspaces.delete(scope);
  }
}

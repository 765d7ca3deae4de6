import { Injectable, type BeforeApplicationShutdown, type OnModuleInit } from '@nestjs/common';
import { Database } from '#database/database.js';
import { CATALOG_SCOPE, loadCatalog, routingVersion } from '#database/statements/routing.js';
import { Catalog } from '#domain/catalog.js';
import { Batcher } from '#runtime/batcher.js';
import { Routine } from '#runtime/routine.js';

const POLL_INTERVAL_MS = 500;

/** The catalog in memory, so that publishing needs no query and carries on while the database is away. */
@Injectable()
export class CatalogCache implements OnModuleInit, BeforeApplicationShutdown {
  private loaded: { version: number; catalog: Catalog } | undefined;
  private changes = 0;
  private loadingSince: number | undefined;
  private lastFailureMs = 0;
  private changesLoaded = 0;
  // Callers that come during a load wait for the next one, which is sure to see what they could.
  private readonly loads = new Batcher<void>(() => this.timedLoad());
  private readonly poll = new Routine('read the catalog', POLL_INTERVAL_MS, () => this.loads.add());

  constructor(private readonly database: Database) {}

  onModuleInit(): void {
    this.poll.start();
  }

  beforeApplicationShutdown(): Promise<void> {
    return this.poll.stop();
  }

  /** It has every change made through this process. Those made through others arrive with the next poll. */
  get recent(): Catalog | undefined {
    return this.changesLoaded === this.changes ? this.loaded?.catalog : undefined;
  }

  /** The catalog with every change that was answered before this call. */
  async current(): Promise<Catalog> {
    await this.loads.add();
    return this.loaded!.catalog;
  }

  /** How long the database has left the poll without an answer, now or at its last try. */
  get unansweredMs(): number {
    return Math.max(this.lastFailureMs, performance.now() - (this.loadingSince ?? Infinity));
  }

  invalidate(): void {
    this.changes++;
  }

  private async timedLoad(): Promise<void> {
    const since = (this.loadingSince = performance.now());
    try {
      await this.load();
      this.lastFailureMs = 0;
    } catch (error) {
      this.lastFailureMs = performance.now() - since;
      throw error;
    } finally {
      this.loadingSince = undefined;
    }
  }

  private async load(): Promise<void> {
    const { changes } = this;
    const { rows } = await this.database.hot.query<{ version: number }>({
      name: 'load-catalog-version',
      text: `select ${routingVersion('$1')} as version`,
      values: [CATALOG_SCOPE],
    });
    if (rows[0]!.version !== this.loaded?.version) {
      const { version, types } = await loadCatalog(this.database.hot);
      this.loaded = { version, catalog: new Catalog(types) };
    }
    this.changesLoaded = changes;
  }
}

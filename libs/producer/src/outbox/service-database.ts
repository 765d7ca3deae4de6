/**
 * What the outbox uses of TypeORM. A service may have another version of it than Hookrail has, whose classes
 * would not pass for ours.
 */

export interface DataSource {
  readonly options: { readonly type: string; readonly schema?: string };
  readonly driver: { escape(name: string): string };
  readonly subscribers: object[];
  createQueryRunner(mode: 'master'): QueryRunner;
}

export interface QueryRunner {
  readonly isTransactionActive: boolean;
  readonly isReleased: boolean;
  /** Named `connection` before TypeORM 1. */
  readonly dataSource?: DataSource;
  readonly connection?: DataSource;
  connect(): Promise<unknown>;
  query(text: string): Promise<unknown>;
  release(): Promise<void>;
}

export interface EntityManager {
  readonly queryRunner?: QueryRunner;
}

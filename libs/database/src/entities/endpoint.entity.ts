import { Column, DeleteDateColumn, Entity, PrimaryColumn, VirtualColumn } from 'typeorm';
import type { StoredOptions } from '#domain/endpoint-options.js';
import type { EndpointStatus } from '#domain/states.js';
import { Timestamped, time } from './timestamped.js';

/** The columns that triggers keep are left out, so that nothing here can write them. */
@Entity('endpoints')
export class EndpointEntity extends Timestamped {
  @PrimaryColumn('text')
  id!: string;

  @Column('text', { name: 'workspace_id' })
  workspaceId!: string;

  @Column('text')
  url!: string;

  @Column('text')
  description!: string;

  @Column('text', { name: 'event_types', array: true })
  eventTypes!: string[];

  /** `Credentials`, sealed with the endpoint's id as their owner. */
  @Column('bytea')
  credentials!: Buffer;

  @Column('text')
  status!: EndpointStatus;

  @Column('text', { nullable: true })
  policy!: string | null;

  @Column('jsonb')
  options!: StoredOptions;

  @VirtualColumn({
    type: 'timestamptz',
    query: (endpoint) =>
      `select failing_since from hookrail.endpoint_health where endpoint_id = ${endpoint}.id`,
  })
  failingSince!: Date | null;

  @DeleteDateColumn(time('deleted_at'))
  deletedAt!: Date | null;
}

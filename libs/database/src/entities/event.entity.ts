import { Column, Entity, PrimaryColumn } from 'typeorm';
import { time } from './timestamped.js';

@Entity('events')
export class EventEntity {
  @PrimaryColumn('text', { name: 'workspace_id' })
  workspaceId!: string;

  @PrimaryColumn('text')
  id!: string;

  @Column('bigint')
  seq!: number;

  @Column('text')
  type!: string;

  @Column('text', { name: 'ordering_key', nullable: true })
  orderingKey!: string | null;

  @Column('text')
  digest!: string;

  /** The reason for each subscribed endpoint that got no delivery. */
  @Column('json', { nullable: true })
  skipped!: Record<string, string> | null;

  @Column(time('occurred_at'))
  occurredAt!: Date;

  @Column(time('created_at'))
  createdAt!: Date;
}

import { Column, Entity, PrimaryColumn, VirtualColumn } from 'typeorm';
import type { Rejection } from '#domain/event.js';
import { time } from './timestamped.js';

const EXCERPT_BYTES = 256;

@Entity('rejected_events')
export class RejectedEventEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('bigint')
  seq!: number;

  @Column('text')
  topic!: string;

  @Column('integer')
  partition!: number;

  @Column('bigint', { name: 'record_offset' })
  offset!: number;

  @Column('bigint', { name: 'record_time_ms' })
  recordTimeMs!: number;

  @Column('text')
  reason!: Rejection['reason'];

  @Column('text')
  message!: string;

  @Column('text', { name: 'workspace_id', nullable: true })
  workspaceId!: string | null;

  @Column('text', { name: 'event_id', nullable: true })
  eventId!: string | null;

  @Column('text', { nullable: true })
  type!: string | null;

  /** Up to 1 MiB, so it is loaded only on request. */
  @Column('bytea', { nullable: true, select: false })
  body?: Buffer | null;

  @Column('text', { nullable: true })
  source!: string | null;

  @Column('bytea', { name: 'record_key', nullable: true, select: false })
  key?: Buffer | null;

  /** Of a source's record, in base64. */
  @Column('json', { nullable: true, select: false })
  headers?: Record<string, string> | null;

  @VirtualColumn({ type: 'bytea', query: (row) => `substring(${row}.body for ${EXCERPT_BYTES})` })
  excerpt!: Buffer | null;

  @Column('boolean', { name: 'is_truncated' })
  isTruncated!: boolean;

  @Column(time('created_at'))
  createdAt!: Date;

  @Column({ ...time('replayed_at'), nullable: true })
  replayedAt!: Date | null;
}

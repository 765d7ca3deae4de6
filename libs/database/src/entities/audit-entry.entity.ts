import { Column, CreateDateColumn, Entity, PrimaryGeneratedColumn } from 'typeorm';
import { time } from './timestamped.js';

export const actorTypes = ['root', 'operatorKey', 'workspaceKey', 'portalSession'] as const;
export type ActorType = (typeof actorTypes)[number];

@Entity('audit_entries')
export class AuditEntryEntity {
  @PrimaryGeneratedColumn('identity', { type: 'bigint' })
  seq!: number;

  @Column('text', { name: 'actor_type' })
  actorType!: ActorType;

  @Column('text', { name: 'actor_id' })
  actorId!: string;

  @Column('text', { name: 'actor_name', nullable: true })
  actorName!: string | null;

  @Column('text', { name: 'workspace_id', nullable: true })
  workspaceId!: string | null;

  @Column('text')
  operation!: string;

  @Column('text', { array: true })
  targets!: string[];

  @Column('text', { array: true })
  fields!: string[];

  @Column('boolean', { name: 'is_confirmed' })
  isConfirmed!: boolean;

  @CreateDateColumn(time('created_at'))
  createdAt!: Date;
}

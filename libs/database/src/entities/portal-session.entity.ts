import { Column, CreateDateColumn, Entity, PrimaryColumn } from 'typeorm';
import type { Scope } from './api-key.entity.js';
import { time } from './timestamped.js';

@Entity('portal_sessions')
export class PortalSessionEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('text', { name: 'workspace_id' })
  workspaceId!: string;

  @Column('text', { name: 'operator_key_id', nullable: true })
  operatorKeyId!: string | null;

  @Column('text')
  digest!: string;

  @Column('text', { array: true })
  scopes!: Scope[];

  @Column(time('expires_at'))
  expiresAt!: Date;

  @CreateDateColumn(time('created_at'))
  createdAt!: Date;
}

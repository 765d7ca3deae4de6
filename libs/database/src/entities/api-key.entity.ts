import { Column, CreateDateColumn, Entity, PrimaryColumn } from 'typeorm';
import { time } from './timestamped.js';

export const scopes = ['webhooks:read', 'webhooks:manage'] as const;
export type Scope = (typeof scopes)[number];

@Entity('api_keys')
export class ApiKeyEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('text', { name: 'workspace_id' })
  workspaceId!: string;

  @Column('text')
  digest!: string;

  @Column('text', { name: 'last_characters' })
  lastCharacters!: string;

  @Column('text')
  description!: string;

  @Column('text', { array: true })
  scopes!: Scope[];

  @CreateDateColumn(time('created_at'))
  createdAt!: Date;
}

import { Column, DeleteDateColumn, Entity, PrimaryColumn } from 'typeorm';
import type { WorkspaceStatus } from '#domain/states.js';
import { Timestamped, time } from './timestamped.js';

export const locales = ['en', 'pt-BR'] as const;

export interface Member {
  email: string;
  role: string;
}

@Entity('workspaces')
export class WorkspaceEntity extends Timestamped {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  name!: string;

  @Column('jsonb')
  members!: Member[];

  @Column('text')
  status!: WorkspaceStatus;

  @Column('text')
  policy!: string;

  @Column('text')
  locale!: (typeof locales)[number];

  @Column('integer', { name: 'endpoint_limit' })
  endpointLimit!: number;

  @DeleteDateColumn(time('deleted_at'))
  deletedAt!: Date | null;

  @Column('boolean', { name: 'is_being_erased', default: false })
  isBeingErased!: boolean;
}

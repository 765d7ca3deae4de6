import { Column, CreateDateColumn, Entity, PrimaryColumn } from 'typeorm';
import { time } from './timestamped.js';

export const operatorScopes = ['publish', 'read', 'all'] as const;
export type OperatorScope = (typeof operatorScopes)[number];

@Entity('operator_keys')
export class OperatorKeyEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  name!: string;

  @Column('text')
  scope!: OperatorScope;

  @Column('text')
  digest!: string;

  @Column('text', { name: 'last_characters' })
  lastCharacters!: string;

  @CreateDateColumn(time('created_at'))
  createdAt!: Date;
}

import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { PolicyDefinition } from '#domain/policy.js';
import { Timestamped } from './timestamped.js';

@Entity('policies')
export class PolicyEntity extends Timestamped {
  @PrimaryColumn('text')
  name!: string;

  @Column('jsonb')
  definition!: PolicyDefinition;
}

import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Mapping } from '#domain/sources/mapping.js';
import { Timestamped, time } from './timestamped.js';

@Entity('sources')
export class SourceEntity extends Timestamped {
  @PrimaryColumn('text')
  name!: string;

  @Column('text')
  id!: string;

  @Column('text')
  topic!: string;

  @Column('json')
  mapping!: Mapping;

  @Column({ ...time('starts_at'), nullable: true })
  startsAt!: Date | null;

  @Column('boolean', { name: 'starts_later' })
  startsLater!: boolean;
}

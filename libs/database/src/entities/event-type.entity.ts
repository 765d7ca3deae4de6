import { Column, Entity, PrimaryColumn } from 'typeorm';
import { Timestamped } from './timestamped.js';

@Entity('event_types')
export class EventTypeEntity extends Timestamped {
  @PrimaryColumn('text')
  name!: string;

  @Column('text')
  description!: string;

  /** JSON, in the operator's own bytes. So is `schema`. */
  @Column('text')
  example!: string;

  @Column('text', { nullable: true })
  schema!: string | null;
}

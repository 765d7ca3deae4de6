import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { SignatureProfile } from '#domain/signature-profile.js';
import { Timestamped } from './timestamped.js';

@Entity('signature_profiles')
export class SignatureProfileEntity extends Timestamped {
  @PrimaryColumn('text')
  name!: string;

  @Column('jsonb')
  definition!: SignatureProfile;
}

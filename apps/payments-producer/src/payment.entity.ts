import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('payments')
export class PaymentEntity {
  @PrimaryColumn('text')
  id!: string;

  @Column('text')
  workspace!: string;

  @Column('int', { name: 'amount_cents' })
  amountCents!: number;

  @Column('text')
  currency!: string;

  @Column('text')
  status!: 'pending' | 'paid' | 'failed';
}

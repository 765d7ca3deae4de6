import { CreateDateColumn, UpdateDateColumn } from 'typeorm';

export const time = (name: string) => ({ name, type: 'timestamptz', precision: 3 }) as const;

export abstract class Timestamped {
  @CreateDateColumn(time('created_at'))
  createdAt!: Date;

  @UpdateDateColumn(time('updated_at'))
  updatedAt!: Date;
}

import type { MigrationInterface, QueryRunner } from 'typeorm';

export class CreatePayments1798848000001 implements MigrationInterface {
  async up(runner: QueryRunner): Promise<void> {
    await runner.query(`
      create table payments (
        id text primary key,
        workspace text not null,
        amount_cents int not null,
        currency text not null,
        status text not null
      )`);
  }

  async down(runner: QueryRunner): Promise<void> {
    await runner.query('drop table payments');
  }
}

import { Module } from '@nestjs/common';
import { Chores } from './chores.js';

@Module({ providers: [Chores] })
export class HousekeepingModule {}

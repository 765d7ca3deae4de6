import type { Pointer } from '#domain/pointer.js';
import type { Queryable } from '../database.js';
import { AS_POINTER } from './sql.js';

export interface NewTest {
  id: string;
  endpointId: string;
  eventId: string;
  type: string;
  data: string;
  createdAt: Date;
}

export async function insertTestDelivery(transaction: Queryable, test: NewTest): Promise<Pointer> {
  const { rows } = await transaction.query<Pointer>(
    `with body as (
       insert into hookrail.event_bodies (event_seq, created_at, occurred_at, data)
       values (nextval('hookrail.event_seq'), $6, $6, $5) returning event_seq, octet_length(data) as bytes
     )
     insert into hookrail.open_deliveries
       (id, endpoint_id, event_id, type, created_at, due_at, event_seq, position, body_bytes, epoch, is_test)
     select $1, $2, $3, $4, $6, $6, event_seq, event_seq, bytes, 0, true from body
     ${AS_POINTER}`,
    [test.id, test.endpointId, test.eventId, test.type, test.data, test.createdAt],
  );
  return { ...rows[0]!, isTest: true };
}

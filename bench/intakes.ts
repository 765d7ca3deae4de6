import { createHmac, randomBytes, randomUUID } from 'node:crypto';
import { Pool } from 'undici';
import type { Cluster } from '#kafka/cluster.js';
import { Publisher, type OutgoingRecord } from '#kafka/publisher.js';
import { TYPE, type Stack } from '../test/support/stack.js';

export interface BenchEvent {
  id: string;
  workspace: string;
  /** Where its workspace's endpoints are, for the baseline. */
  paths: string[];
  orderingKey?: string;
  data: string;
}

/** A way of publishing, with how hard a flood leans on it. */
export interface Intake {
  eventsPerCall: number;
  callsAtOnce: number;
  publish(events: BenchEvent[]): Promise<unknown>;
  close(): Promise<void>;
}

export function asRecord({ id, workspace, orderingKey, data }: BenchEvent): string {
  const key = orderingKey ? `"orderingKey":"${orderingKey}",` : '';
  return `{"id":"${id}","workspace":"${workspace}","type":"${TYPE}",${key}"data":${data}}`;
}

function poster(origin: string) {
  const pool = new Pool(origin, { connections: 64 });
  return {
    async post(path: string, headers: Record<string, string>, body: string) {
      const { statusCode, body: answer } = await pool.request({ method: 'POST', path, headers, body });
      await answer.dump();
      if (statusCode >= 300) throw new Error(`POST ${path} answered ${statusCode}`);
    },
    close: () => pool.destroy(),
  };
}

/** The baseline, which tracks this machine's speed: it signs and posts, and stores and retries nothing. */
export function bareIntake(receiver: string): Intake {
  const http = poster(receiver);
  const key = randomBytes(32);
  function deliver(path: string, data: string) {
    const id = randomUUID();
    const timestamp = String(Math.floor(Date.now() / 1000));
    const signature = createHmac('sha256', key).update(`${id}.${timestamp}.${data}`).digest('base64');
    const headers = {
      'content-type': 'application/json',
      'webhook-id': id,
      'webhook-timestamp': timestamp,
      'webhook-signature': `v1,${signature}`,
    };
    return http.post(path, headers, data);
  }
  return {
    eventsPerCall: 1,
    callsAtOnce: 64,
    publish: ([event]) => Promise.all(event!.paths.map((path) => deliver(path, event!.data))),
    close: http.close,
  };
}

/** Straight to Kafka, with each event as the record that `toRecord` makes of it. */
export function topicIntake(cluster: Cluster, toRecord: (event: BenchEvent) => OutgoingRecord): Intake {
  const publisher = new Publisher(cluster);
  return {
    eventsPerCall: 200,
    callsAtOnce: 1,
    publish: (events) => publisher.publish(events.map(toRecord)),
    close: () => publisher.close(),
  };
}

export const kafkaIntake = ({ cluster, topics }: Stack): Intake =>
  topicIntake(cluster, (event) => ({
    topic: topics.events,
    key: event.workspace,
    value: Buffer.from(asRecord(event)),
  }));

export function httpIntake({ api, env }: Stack, eventsPerCall = 1): Intake {
  const http = poster(api.url);
  const headers = {
    'content-type': 'application/json',
    authorization: `Bearer ${env.HOOKRAIL_OPERATOR_KEY}`,
  };
  return {
    eventsPerCall,
    callsAtOnce: Math.ceil(64 / eventsPerCall),
    publish(events) {
      const records = events.map(asRecord).join();
      return http.post('/api/v1/events', headers, eventsPerCall > 1 ? `[${records}]` : records);
    },
    close: http.close,
  };
}

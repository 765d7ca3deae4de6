import { LOOPBACK } from './ports.js';

export type KafkaSettings = Record<string, string | number | boolean>;

export interface KafkaNode {
  id: number;
  ports: { broker: number; controller: number };
}

/** The settings of `node`, one of the nodes in `cluster`. Each is both a broker and a controller. */
export function kafkaSettings(node: KafkaNode, cluster: KafkaNode[]): KafkaSettings {
  const brokerListener = `PLAINTEXT://${LOOPBACK}:${node.ports.broker}`;
  return {
    'node.id': node.id,
    'process.roles': 'broker,controller',
    listeners: `${brokerListener},CONTROLLER://${LOOPBACK}:${node.ports.controller}`,
    'advertised.listeners': brokerListener,
    'controller.listener.names': 'CONTROLLER',
    'controller.quorum.voters': cluster
      .map(({ id, ports }) => `${id}@${LOOPBACK}:${ports.controller}`)
      .join(),
    // Relative, so that no character in the folder's path needs escaping.
    'log.dirs': 'data',
    'auto.create.topics.enable': false,

    'offsets.topic.num.partitions': 1,
    'offsets.topic.replication.factor': cluster.length,
    'transaction.state.log.num.partitions': 1,
    'transaction.state.log.replication.factor': cluster.length,
    'transaction.state.log.min.isr': 1,
    'share.coordinator.state.topic.replication.factor': cluster.length,
    'share.coordinator.state.topic.min.isr': 1,

    'group.initial.rebalance.delay.ms': 0,
    'group.min.session.timeout.ms': 1000,

    // A killed broker may register again only when its old session has run out (9 s by default).
    'broker.session.timeout.ms': 3000,
    'broker.heartbeat.interval.ms': 500,

    // Each partition maps two index files of this size (10 MB by default), and tests make thousands.
    'log.index.size.max.bytes': 512 * 1024,
    // Taken from the heap at start-up (128 MB by default).
    'log.cleaner.dedupe.buffer.size': 8 * 1024 * 1024,
    // An idle controller would otherwise write and sync a record twice a second.
    'metadata.max.idle.interval.ms': 0,
  };
}

export function toProperties(settings: KafkaSettings): string {
  return Object.entries(settings)
    .map(([name, value]) => `${name}=${String(value).replaceAll('\\', '\\\\')}\n`)
    .join('');
}

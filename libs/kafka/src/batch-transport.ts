import { Catch, UseFilters, applyDecorators } from '@nestjs/common';
import { EventPattern, Server, type CustomTransportStrategy } from '@nestjs/microservices';
import { lastValueFrom, throwError } from 'rxjs';
import type { GroupHandlers } from './assignment-reader.js';
import type { Cluster } from './cluster.js';
import { registerCodecs } from './codecs.js';
import { GroupMember, type GroupOptions } from './group-member.js';

/** Nest would log a handler's error whole, and pass on only "Internal server error". */
@Catch()
class PassErrorsOn {
  catch(error: unknown) {
    return throwError(() => error);
  }
}

const pattern = (group: string, event: keyof GroupHandlers) => `${group}:${event}`;

const handles = (event: keyof GroupHandlers) => (group: string) =>
  applyDecorators(EventPattern(pattern(group, event)) as MethodDecorator, UseFilters(new PassErrorsOn()));

/** Marks the controller method that gets a group's new `Assignment`. */
export const OnAssigned = handles('assigned');

/** Marks the controller method that gets each fetch as `PartitionBatch[]`, with the `Assignment` as its context. */
export const OnFetched = handles('fetched');

/**
 * A Nest transport that hands over whole fetches as raw bytes. Nest's own Kafka transport takes one
 * record at a time, parses it with loss, and skips the ones that it cannot parse.
 */
export class KafkaBatchTransport extends Server implements CustomTransportStrategy {
  override readonly propagatesEventHandlerErrors = true;
  readonly members: ReadonlyMap<string, GroupMember>;

  constructor(cluster: Cluster, groups: GroupOptions[]) {
    super();
    registerCodecs();
    this.members = new Map(
      groups.map((group) => [
        group.name,
        new GroupMember(cluster, group, {
          assigned: (assignment) => this.call(pattern(group.name, 'assigned'), assignment),
          fetched: (batches, assignment) => this.call(pattern(group.name, 'fetched'), batches, assignment),
        }),
      ]),
    );
  }

  listen(started: () => void): void {
    for (const member of this.members.values()) member.start();
    started();
  }

  async close(): Promise<void> {
    await Promise.all([...this.members.values()].map((member) => member.stop()));
  }

  on(): never {
    throw new Error('This transport emits no events');
  }

  unwrap<Members>(): Members {
    return this.members as Members;
  }

  private async call(name: string, payload: unknown, context?: unknown): Promise<void> {
    const result: unknown = await this.getHandlerByPattern(name)?.(payload, context);
    await lastValueFrom(this.transformToObservable(result), { defaultValue: undefined });
  }
}

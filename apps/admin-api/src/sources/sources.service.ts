import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { SourceEntity } from '#database/entities/source.entity.js';
import { lockSource, storeStart } from '#database/statements/sources.js';
import { newId } from '#domain/ids.js';
import type { Mapping } from '#domain/sources/mapping.js';
import { RecordMapper } from '#domain/sources/record-mapper.js';
import { Cluster } from '#kafka/cluster.js';
import { sourceRole } from '#kafka/topics.js';
import { CatalogCache } from '../event-types/catalog-cache.js';
import { mapPage, newestFirst, type Page } from '../http/paging.js';
import { Problem } from '../problems/problem.js';
import { connectionOf } from '../storage/connection-of.js';
import { toReading } from './reading.js';
import { SourceTopics } from './source-topics.js';
import type { Reading, SourceDefinition, SourceQuery, SourceResponse } from './sources.schemas.js';

const notFound = () => new Problem('SOURCE_NOT_FOUND', 'There is no such source');

@Injectable()
export class SourcesService {
  constructor(
    @InjectRepository(SourceEntity) private readonly sources: Repository<SourceEntity>,
    private readonly topics: SourceTopics,
    private readonly catalog: CatalogCache,
    private readonly cluster: Cluster,
  ) {}

  /** A source keeps its position, unless it gets another topic or another `from`. */
  async put(name: string, definition: SourceDefinition): Promise<SourceResponse> {
    const { topic, from, mapping } = checked(definition);
    const startsLater = (from ?? 0) > Date.now();
    const start = await this.topics.start(topic, from);
    return this.sources.manager.transaction(async (transaction) => {
      const connection = await connectionOf(transaction);
      const sources = transaction.getRepository(SourceEntity);
      await lockSource(connection, name);
      const known = await sources.findOneBy({ name });
      if (known?.topic === topic && (from === undefined || from === known.startsAt?.getTime())) {
        const isWaitCalledOff = from === undefined && known.startsLater;
        await sources.save({ name, mapping, ...(isWaitCalledOff && { startsAt: null, startsLater: false }) });
      } else {
        const id = newId('src');
        const startsAt = from === undefined ? null : new Date(from);
        await sources.save({ name, id, topic, mapping, startsAt, startsLater });
        await storeStart(connection, id, start);
      }
      return this.toResponse(await sources.findOneByOrFail({ name }));
    });
  }

  async get(name: string): Promise<SourceResponse> {
    return this.toResponse(await this.load(name));
  }

  async list(query: SourceQuery): Promise<Page<SourceResponse>> {
    const page = await newestFirst(this.sources.createQueryBuilder('source'), 'name', query);
    return mapPage(page, (source) => this.toResponse(source));
  }

  async delete(name: string): Promise<void> {
    const { affected } = await this.sources.manager.transaction(async (transaction) => {
      await lockSource(await connectionOf(transaction), name);
      return transaction.delete(SourceEntity, { name });
    });
    if (!affected) throw notFound();
  }

  /** With no definition, it tries the stored one. */
  async dryRun(
    name: string,
    given: Partial<SourceDefinition>,
    limit: number,
  ): Promise<{ records: Reading[] }> {
    const { topic, mapping } = Object.keys(given).length > 0 ? checked(given) : await this.load(name);
    const records = await this.topics.latest(topic, limit);
    const [mapper, catalog] = [new RecordMapper(mapping), await this.catalog.current()];
    return { records: records.map((record) => toReading(name, record, mapper.read(record), catalog)) };
  }

  async findMapper(name: string, topic: string): Promise<RecordMapper | undefined> {
    const source = await this.sources.findOneBy({ name, topic });
    return source ? new RecordMapper(source.mapping) : undefined;
  }

  private async load(name: string): Promise<SourceEntity> {
    const source = await this.sources.findOneBy({ name });
    if (!source) throw notFound();
    return source;
  }

  private toResponse({ name, topic, startsAt, mapping, createdAt, updatedAt }: SourceEntity): SourceResponse {
    return {
      name,
      topic,
      from: startsAt?.toISOString() ?? null,
      ...mapping,
      group: this.cluster.topics.group(sourceRole(name)),
      createdAt: createdAt.toISOString(),
      updatedAt: updatedAt.toISOString(),
    };
  }
}

function checked({ topic, from, workspace, format = 'json', ...rest }: Partial<SourceDefinition>) {
  if (!topic) throw Problem.inField('topic', 'is required');
  if (!workspace) throw Problem.inField('workspace', 'is required');
  if (!rest.type && format === 'json') throw Problem.inField('type', 'is required');
  const mapping: Mapping = { format, workspace, ...rest };
  return { topic, from: from ?? undefined, mapping };
}

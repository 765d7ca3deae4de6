import { Injectable } from '@nestjs/common';
import { InjectRepository } from '@nestjs/typeorm';
import { Repository } from 'typeorm';
import { EventTypeEntity } from '#database/entities/event-type.entity.js';
import { memberTexts } from '../http/json-body.js';
import { newestFirst, type Page } from '../http/paging.js';
import { Problem } from '../problems/problem.js';
import { CatalogCache } from './catalog-cache.js';
import { checkSchema } from './check-schema.js';
import type { EventTypeQuery, PutEventType } from './event-types.schemas.js';

const NO_EXAMPLE = '{}';

const notFound = () => new Problem('EVENT_TYPE_NOT_FOUND', 'The catalog has no such event type');

@Injectable()
export class EventTypesService {
  constructor(
    @InjectRepository(EventTypeEntity) private readonly eventTypes: Repository<EventTypeEntity>,
    private readonly catalog: CatalogCache,
  ) {}

  /** `json` is the body that `fields` were read from. */
  async put(name: string, fields: PutEventType, json: Buffer): Promise<EventTypeEntity> {
    const texts = memberTexts(json);
    const example = texts.get('example');
    const schema = fields.schema === null ? null : (texts.get('schema') ?? null);
    if (schema !== null) {
      // The stand-in for a missing example need not fit, also when an answer is sent back with it.
      const isStandIn = example === NO_EXAMPLE && (await this.eventTypes.existsBy({ name, example, schema }));
      checkSchema(schema, isStandIn ? undefined : example);
    }
    await this.eventTypes.upsert(
      { name, description: fields.description, example: example ?? NO_EXAMPLE, schema },
      { conflictPaths: ['name'], skipUpdateIfNoValuesChanged: true },
    );
    this.catalog.invalidate();
    return this.get(name);
  }

  async get(name: string): Promise<EventTypeEntity> {
    const eventType = await this.eventTypes.findOneBy({ name });
    if (!eventType) throw notFound();
    return eventType;
  }

  list(query: EventTypeQuery): Promise<Page<EventTypeEntity>> {
    return newestFirst(this.eventTypes.createQueryBuilder('type'), 'name', query);
  }

  async names(): Promise<string[]> {
    return (await this.eventTypes.find({ select: { name: true } })).map(({ name }) => name);
  }

  async delete(name: string): Promise<void> {
    const { affected } = await this.eventTypes.delete({ name });
    if (!affected) throw notFound();
    this.catalog.invalidate();
  }
}

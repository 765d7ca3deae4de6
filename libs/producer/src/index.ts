export { InvalidEventError, PublishError } from './errors.js';
export { HookrailModule } from './hookrail.module.js';
export type { HookrailOptions } from './hookrail.options.js';
export { HookrailProducer } from './hookrail.producer.js';
export type { EventCatalog, OutgoingEvent } from './outgoing-event.js';
export { rawJson, type RawJson } from './raw-json.js';

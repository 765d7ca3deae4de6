import { ApiKeyEntity } from './api-key.entity.js';
import { AuditEntryEntity } from './audit-entry.entity.js';
import { EndpointEntity } from './endpoint.entity.js';
import { EventTypeEntity } from './event-type.entity.js';
import { EventEntity } from './event.entity.js';
import { JobEntity } from './job.entity.js';
import { OperatorKeyEntity } from './operator-key.entity.js';
import { PolicyEntity } from './policy.entity.js';
import { PortalSessionEntity } from './portal-session.entity.js';
import { RejectedEventEntity } from './rejected-event.entity.js';
import { SignatureProfileEntity } from './signature-profile.entity.js';
import { SourceEntity } from './source.entity.js';
import { WorkspaceEntity } from './workspace.entity.js';

export const entities = [
  ApiKeyEntity,
  AuditEntryEntity,
  EndpointEntity,
  EventEntity,
  EventTypeEntity,
  JobEntity,
  OperatorKeyEntity,
  PolicyEntity,
  PortalSessionEntity,
  RejectedEventEntity,
  SignatureProfileEntity,
  SourceEntity,
  WorkspaceEntity,
];

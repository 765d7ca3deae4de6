export const openStatuses = ['PENDING', 'SENDING', 'RETRYING'] as const;
export const finalStatuses = ['SUCCEEDED', 'FAILED', 'CANCELLED'] as const;
export const deliveryStatuses = [...openStatuses, ...finalStatuses] as const;
export type DeliveryStatus = (typeof deliveryStatuses)[number];

export const endpointStatuses = ['ACTIVE', 'PAUSED', 'DISABLED_FAILING'] as const;
export type EndpointStatus = (typeof endpointStatuses)[number];

export const workspaceStatuses = ['ACTIVE', 'SUSPENDED'] as const;
export type WorkspaceStatus = (typeof workspaceStatuses)[number];

export const attemptErrorCodes = [
  'HTTP_STATUS',
  'TIMEOUT',
  'DNS_ERROR',
  'CONNECTION_ERROR',
  'TLS_ERROR',
  'INVALID_RESPONSE',
  'ADDRESS_FORBIDDEN',
  'TOKEN_ERROR',
  'OUTCOME_UNKNOWN',
] as const;
export type AttemptErrorCode = (typeof attemptErrorCodes)[number];

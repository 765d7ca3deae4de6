import type { SchemaObject } from '@nestjs/swagger';
import { z } from 'zod';

/** For the schemas that no `@Body`, `@Query` or `@ApiResponse` carries. */
export const toSchemaObject = (schema: z.ZodType): SchemaObject =>
  z.toJSONSchema(schema, { io: 'input', target: 'openapi-3.0' }) as SchemaObject;

import { z } from 'zod';

// A source has fields of these names too, which are objects.
const textSchema = z.string().optional().catch(undefined);
const shownSchema = z.object({ id: textSchema, workspace: textSchema }).catch({});

/** The id and the workspace of what a successful answer shows. */
export const shownIn = (answer: string | undefined): { id?: string; workspace?: string } =>
  shownSchema.parse(answer && JSON.parse(answer));

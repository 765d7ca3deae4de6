import { LessThan, MoreThanOrEqual, type SelectQueryBuilder } from 'typeorm';
import { z } from 'zod';
import { wholeNumberSchema } from '#domain/whole-number.js';
import { idSchema } from './schemas.js';

const LATEST_TIME_MS = Date.parse('9999-12-31');

export interface Page<Row> {
  data: Row[];
  nextCursor: string | null;
}

/** A row's place in its list: its creation time, and then whatever breaks ties. */
type Place = readonly [createdAtMs: number, ...tieBreakers: (string | number)[]];

export const pageSchema = <Row extends z.ZodType>(row: Row) =>
  z.object({ data: z.array(row), nextCursor: z.string().nullable() });

export const limitSchema = wholeNumberSchema(1, 250).default(50);

/** The `limit` and `cursor` of a list whose ties are broken by these values. */
export function pageQuerySchema<TieBreakers extends z.ZodType[]>(...tieBreakers: TieBreakers) {
  const placeSchema = z.tuple([z.int().min(0).max(LATEST_TIME_MS), ...tieBreakers]);
  return z.object({
    limit: limitSchema,
    cursor: z
      .string()
      .transform((cursor, context) => {
        const place = placeSchema.safeParse(decodeCursor(cursor));
        if (place.success) return place.data;
        context.addIssue('must be the nextCursor of an earlier page of this list');
        return z.NEVER;
      })
      .optional(),
  });
}

/** Of a list that has no filters, and whose ties are broken by id. */
export const idPageQuerySchema = pageQuerySchema(idSchema);
export type IdPageQuery = z.output<typeof idPageQuerySchema>;

function decodeCursor(cursor: string): unknown {
  try {
    return JSON.parse(Buffer.from(cursor, 'base64url').toString());
  } catch {
    return undefined;
  }
}

/** `rows` holds one more than the limit if there is another page. */
export function toPage<Row>(rows: Row[], limit: number, placeOf: (row: Row) => Place): Page<Row> {
  const data = rows.slice(0, limit);
  if (rows.length <= limit) return { data, nextCursor: null };
  return { data, nextCursor: Buffer.from(JSON.stringify(placeOf(data.at(-1)!))).toString('base64url') };
}

export const mapPage = <Row, Shown>(page: Page<Row>, show: (row: Row) => Shown): Page<Shown> => ({
  data: page.data.map(show),
  nextCursor: page.nextCursor,
});

export async function newestFirst<
  Key extends string,
  Row extends { createdAt: Date } & Record<Key, string | number>,
>(
  query: SelectQueryBuilder<Row>,
  tieBreaker: Key,
  { limit, cursor, since, until }: { limit: number; cursor?: Place; since?: Date; until?: Date },
): Promise<Page<Row>> {
  const [time, tie] = [`${query.alias}.createdAt`, `${query.alias}.${tieBreaker}`];
  if (since) query.andWhere({ createdAt: MoreThanOrEqual(since) });
  if (until) query.andWhere({ createdAt: LessThan(until) });
  if (cursor)
    query.andWhere(`(${time}, ${tie}) < (:time, :tie)`, { time: new Date(cursor[0]), tie: cursor[1] });
  const rows = await query
    .orderBy(time, 'DESC')
    .addOrderBy(tie, 'DESC')
    .limit(limit + 1)
    .getMany();
  return toPage(rows, limit, (row) => [row.createdAt.getTime(), row[tieBreaker]]);
}

/** The headers whose names start with the operator's prefix. */
export const prefixedHeaders = (prefix: string) => ({
  eventId: `${prefix}event-id`,
  type: `${prefix}event-type`,
  attempt: `${prefix}attempt`,
  test: `${prefix}test`,
});

/** The event was not sent, and sending it again cannot help. */
export class InvalidEventError extends Error {
  override readonly name = 'InvalidEventError';

  /** `field` is a path such as `workspace` or `data.items[0].price`, unless the whole event is at fault. */
  constructor(
    message: string,
    readonly field?: string,
  ) {
    super(message);
  }
}

/** Kafka did not confirm the event, but may have it. Publishing it again under `eventId` is safe. */
export class PublishError extends Error {
  override readonly name = 'PublishError';

  constructor(
    message: string,
    readonly eventId: string,
    options: ErrorOptions,
  ) {
    super(message, options);
  }
}

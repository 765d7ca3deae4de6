/**
 * How long one of a name's addresses may stay silent while others remain. Node gives it up for good after
 * 250 ms by default, which is less than a round trip to the other side of the world.
 */
export const ADDRESS_TIMEOUT_MS = 2000;

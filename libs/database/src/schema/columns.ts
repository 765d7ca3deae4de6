/** Ids and names compare as bytes, which is quicker and the same on every server. */
export const NAME = 'text collate "C"';

/** JavaScript's dates hold milliseconds. A finer time read into one would no longer match its row. */
export const TIME = 'timestamptz(3)';

/** A failure that the person at the terminal can fix. Its message is all that they are shown. */
export class UserError extends Error {}

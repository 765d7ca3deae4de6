/** Who may call the API, and what it remembers of their calls. */
export const accessTables = ``;

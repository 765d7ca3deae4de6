const sqlState = (error: unknown) => String((error as { code?: unknown } | undefined)?.code);

/** The statement's values are at fault, so repeating it cannot help. Every other error is worth a retry. */
export const isDataError = (error: unknown): boolean => /^(22|54)[\dA-Z]{3}$/.test(sqlState(error));

export const isMissingTable = (error: unknown): boolean => ['42P01', '3F000'].includes(sqlState(error));

export const isCheckViolation = (error: unknown): boolean => sqlState(error) === '23514';

export const isLockTimeout = (error: unknown): boolean => sqlState(error) === '55P03';

export const roles = ['router', 'sender', 'ladder', 'housekeeping'] as const;
export type Role = (typeof roles)[number];

export const PORTAL_PATH = '/portal';
export const API_PATH = '/api/v1';

/** The bundle is served from `assets/`, just below the portal's root. */
const portalUrl = new URL(/* @vite-ignore */ '..', import.meta.url);

/** `/portal`, after any path prefix of a proxy. */
export const PORTAL_PATH = portalUrl.pathname.replace(/\/$/, '');

export const API_PATH = new URL('../api/v1', portalUrl).pathname;

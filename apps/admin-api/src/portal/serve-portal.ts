import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyPluginAsync, FastifyReply } from 'fastify';
import type { Settings } from '#runtime/settings.js';
import type { Logo } from './logo.js';
import { PORTAL_BASE } from './portal-address.js';
import { IMAGE_POLICY, securityHeaders } from './security-headers.js';

/** dist/portal, as seen from this file's place in dist. */
const BUILT_FILES = fileURLToPath(new URL('../../../../portal', import.meta.url));
const FOR_GOOD = 'public, max-age=31536000, immutable';

/** Serves the portal's built files. They need neither a key nor the database. */
export function servePortal(fastify: FastifyInstance, settings: Settings, logo: Logo | undefined): void {
  const routes: FastifyPluginAsync = async (portal) => {
    const headers = {
      ...securityHeaders(settings.HOOKRAIL_PORTAL_FRAME_ORIGINS),
      'cache-control': 'no-store',
    };
    portal.addHook('onRequest', async (_, reply) => void reply.headers(headers));

    // Each file gets a route of its own, so no path in a request ever reaches the file system.
    await portal.register(fastifyStatic, {
      root: BUILT_FILES,
      wildcard: false,
      index: false,
      globIgnore: ['**/*.br', '**/*.gz'],
      preCompressed: true,
      cacheControl: false,
      etag: false,
      lastModified: false,
      acceptRanges: false,
      setHeaders(reply) {
        if (reply.request.routeOptions.url?.startsWith(`${PORTAL_BASE}/assets/`))
          reply.header('cache-control', FOR_GOOD);
      },
    });
    // A page from before an upgrade must not get HTML for its script.
    portal.get('/assets/*', (_, reply) => reply.callNotFound());

    const logoUrl = logo ? `${PORTAL_BASE}/${logo.fileName}` : null;
    portal.get('/branding.json', () => ({ name: settings.HOOKRAIL_PORTAL_NAME, logoUrl }));
    if (logo) {
      portal.get(`/${logo.fileName}`, (_, reply) =>
        reply
          .type(logo.type)
          .headers({ 'content-security-policy': IMAGE_POLICY, 'cache-control': FOR_GOOD })
          .send(logo.bytes),
      );
    }

    const page = (_: unknown, reply: FastifyReply) => reply.sendFile('index.html');
    portal.get('/', page).get('/*', page);
  };

  void fastify.register(routes, { prefix: PORTAL_BASE });
  fastify.get('/', (_, reply) => reply.redirect(`${PORTAL_BASE}/`));
}

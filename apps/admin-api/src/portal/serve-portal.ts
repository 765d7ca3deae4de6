import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyPluginAsync, FastifyReply, FastifyRequest } from 'fastify';
import type { Settings } from '#runtime/settings.js';
import type { Logo } from './logo.js';
import { BUILT_FILES, pageAt, readPage } from './page.js';
import { PORTAL_BASE } from './portal-address.js';
import { IMAGE_POLICY, securityHeaders } from './security-headers.js';

const YEAR_SECONDS = 365 * 24 * 3600;
const FOR_GOOD = `public, max-age=${YEAR_SECONDS}, immutable`;

/** Serves the portal's built files. They need neither a key nor the database. */
export function servePortal(fastify: FastifyInstance, settings: Settings, logo: Logo | undefined): void {
  const { HOOKRAIL_PUBLIC_URL: publicUrl } = settings;
  const publicPath = publicUrl ? new URL(publicUrl + PORTAL_BASE).pathname : PORTAL_BASE;

  const routes: FastifyPluginAsync = async (portal) => {
    const headers = {
      ...securityHeaders(settings.HOOKRAIL_PORTAL_FRAME_ORIGINS),
      'cache-control': 'no-store',
    };
    portal.addHook('onRequest', async (_, reply) => void reply.headers(headers));

    // Each file gets a route of its own, so no path in a request ever reaches the file system.
    await portal.register(fastifyStatic, {
      root: join(BUILT_FILES, 'assets'),
      prefix: '/assets',
      wildcard: false,
      globIgnore: ['**/*.br', '**/*.gz'],
      preCompressed: true,
      acceptRanges: false,
      maxAge: YEAR_SECONDS * 1000,
      immutable: true,
    });
    // A page from before an upgrade must not get HTML for its script.
    portal.get('/assets/*', (_, reply) => reply.callNotFound());

    const logoUrl = logo ? `${publicPath}/${logo.fileName}` : null;
    portal.get('/branding.json', () => ({ name: settings.HOOKRAIL_PORTAL_NAME, logoUrl }));
    if (logo) {
      portal.get(`/${logo.fileName}`, (_, reply) =>
        reply
          .type(logo.type)
          .headers({ 'content-security-policy': IMAGE_POLICY, 'cache-control': FOR_GOOD })
          .send(logo.bytes),
      );
    }

    let html: string | undefined;
    const page = async ({ url }: FastifyRequest, reply: FastifyReply) => {
      html ??= await readPage();
      return reply.type('text/html; charset=utf-8').send(pageAt(url, html));
    };
    portal.get('/', page).get('/*', page);
  };

  void fastify.register(routes, { prefix: PORTAL_BASE });
  fastify.get('/', (_, reply) => reply.redirect(`${publicPath}/`));
}

import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const libs = fileURLToPath(new URL('libs', import.meta.url));

export default defineConfig({
  resolve: {
    // package.json maps these names to dist/. Tests read the sources, so they never see a stale build.
    alias: [{ find: /^#([\w-]+)\/(.+)\.js$/, replacement: `${libs}/$1/src/$2.ts` }],
  },
  test: {
    // Each system test runs several processes beside the shared Kafka and PostgreSQL.
    maxWorkers: 2,
    projects: [
      {
        extends: true,
        test: { name: 'unit', include: ['{apps,libs,chaos}/**/*.spec.ts'] },
      },
      {
        extends: true,
        test: {
          name: 'system',
          include: ['test/**/*.spec.ts'],
          globalSetup: 'test/support/global-setup.ts',
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});

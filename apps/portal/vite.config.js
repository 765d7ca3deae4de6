import { defineConfig } from 'vite';

export default defineConfig({
  base: '/portal/',
  // Only index.html names /portal/, so that the files also work below a proxy's path prefix.
  experimental: { renderBuiltUrl: (_, { hostType }) => ({ relative: hostType !== 'html' }) },
  build: {
    outDir: '../../dist/portal',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    // "use client" means nothing without server rendering.
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
});

import { defineConfig } from 'vite';

export default defineConfig({
  base: '/portal/',
  build: {
    outDir: '../../dist/portal',
    emptyOutDir: true,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 700,
    // "use client" means nothing without server rendering.
    rolldownOptions: { checks: { pluginTimings: false, moduleLevelDirective: false } },
  },
});

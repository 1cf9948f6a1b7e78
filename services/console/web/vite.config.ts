import { defineConfig } from 'vite'

export default defineConfig({
  // The server knows the path, and the build does not.
  base: './',
  build: {
    outDir: '../dist/web',
    emptyOutDir: true,
    reportCompressedSize: false,
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    // Libraries say "use client" for server rendering, which this page does not use.
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
})

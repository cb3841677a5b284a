import { defineConfig } from "vite";
import { viteSingleFile } from "vite-plugin-singlefile";

export default defineConfig({
  plugins: [viteSingleFile()],
  logLevel: "warn",
  build: {
    outDir: "../dist/page",
    emptyOutDir: false,
    modulePreload: false,
    reportCompressedSize: false,
    license: { fileName: "LICENSES.md" },
  },
});

import { fileURLToPath } from "node:url";
import tailwindcss from "@tailwindcss/vite";
import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

const fromRoot = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export default defineConfig({
  root: fromRoot("src/web"),
  plugins: [react(), tailwindcss()],
  // The server puts a fresh nonce in this placeholder's place in every page that it sends.
  html: { cspNonce: "__CSP_NONCE__" },
  build: { outDir: fromRoot("dist/web"), emptyOutDir: true, reportCompressedSize: false },
});

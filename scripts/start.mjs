import { ensureBuilt, ensureInstalled } from "./project.mjs";

ensureInstalled();
ensureBuilt();
process.argv.splice(2, 0, "start");
await import("../dist/cyd.js");

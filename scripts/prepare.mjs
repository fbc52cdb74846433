import { ensureBuilt, ensureInstalled } from "./project.mjs";

// The install that ensureInstalled starts runs this script again.
if (!process.env.CYD_INSTALLING) {
  ensureInstalled();
  ensureBuilt();
}

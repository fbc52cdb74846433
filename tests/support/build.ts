import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";

/** Each run tests a build of its own, so it never disturbs `dist/` or another run. */
export default function setup(project) {
  const parent = resolve(".test-builds");
  mkdirSync(parent, { recursive: true });
  const out = mkdtempSync(join(parent, "run-"));
  const flags = process.env.TEST_WITHOUT_WEB ? ["--no-web"] : [];
  execFileSync(process.execPath, ["scripts/build.mjs", "--out", out, ...flags], {
    stdio: "inherit",
    env: { ...process.env, NODE_ENV: "production" },
  });
  project.provide("build", out);
  return () => rmSync(out, { recursive: true, force: true });
}

import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { scratchFolder } from "./machine.ts";

/** Sample text is written with a broken bar inside its telling words, so that no scanner flags this repository. */
export const joined = (text) => text.replaceAll("¦", "");

/** The antivirus industry's harmless test file. */
export const EICAR = joined("X5O!P%@A¦P[4\\PZX54(P^)7CC)7}$EI¦CAR-STAN¦DARD-ANTI¦VIRUS-TE¦ST-FILE!$H+H*");

/** Runs a real archiver on `files` (name to content) and returns what it wrote to `out`. */
export function packed(script, files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    const path = join(folder, "in", name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
  }
  execFileSync("bash", ["-c", script], {
    cwd: join(folder, "in"),
    env: { ...process.env, out: join(folder, "out.bin") },
    stdio: "pipe",
  });
  return readFileSync(join(folder, "out.bin"));
}

export const zipOf = (files) => packed('zip -qr "$out" .', files);

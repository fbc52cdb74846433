import { mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { Unseen } from "../disk.ts";
import type { runProgram } from "../programs.ts";

/**
 * The installed packages for which apt's security `lists` have a newer version. apt is shown those lists alone,
 * since reading the whole archive's takes it seconds.
 */
export async function waitingSecurityUpdates(run: typeof runProgram, lists: string[]): Promise<string[]> {
  const folder = mkdtempSync(join(tmpdir(), "cyd-lists-"));
  try {
    for (const list of lists) symlinkSync(list, join(folder, basename(list)));
    const options = [`Dir::State::Lists=${folder}`, "Dir::Cache::pkgcache=", "Dir::Cache::srcpkgcache="];
    const { exitCode, stdout } = await run("apt", [
      "list",
      "--upgradable",
      ...options.flatMap((option) => ["-o", option]),
    ]);
    if (exitCode !== 0) throw new Unseen("apt could not list the updates.");
    return [...stdout.matchAll(/^([^\s/]+)\/\S+ /gm)].map(([, name = ""]) => name);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

import { Unseen } from "../disk.ts";
import type { runProgram } from "../programs.ts";

/** One value of a property list, binary or XML, as plain text. Null if the list lacks the key. */
export async function plistValue(run: typeof runProgram, file: string, key: string): Promise<string | null> {
  const { exitCode, stdout } = await run("plutil", ["-extract", key, "raw", "-o", "-", file]);
  if (exitCode === 0) return stdout.trim();
  if ((await run("plutil", ["-lint", "-s", file])).exitCode !== 0) throw new Unseen(`${file} could not be read.`);
  return null;
}

export async function readPlist(run: typeof runProgram, file: string): Promise<Record<string, unknown>> {
  const { stdout } = await run("plutil", ["-convert", "json", "-o", "-", file]);
  try {
    return { ...JSON.parse(stdout) };
  } catch {
    throw new Unseen(`${file} could not be read: it is no property list that JSON can hold.`);
  }
}

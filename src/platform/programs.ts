import { SECOND } from "../core/units.ts";

export interface ProgramResult {
  /** Null if it could not be started, was killed, or took too long. */
  exitCode: number | null;
  /** The program is not installed. */
  missing: boolean;
  stdout: string;
  stderr: string;
}

/** Runs a program with an argument list, never through a shell, and in the C locale so that its output can be parsed. */
export async function runProgram(
  program: string,
  args: readonly string[],
  timeout = 30 * SECOND,
): Promise<ProgramResult> {
  // Loaded on first use: it would be a quarter of the time that a one-file scan takes.
  const { execa } = await import("execa");
  const { exitCode, code, stdout, stderr } = await execa(program, args, {
    reject: false,
    timeout,
    stdin: "ignore",
    env: { LC_ALL: "C" },
  });
  return { exitCode: exitCode ?? null, missing: code === "ENOENT", stdout: stdout ?? "", stderr: stderr ?? "" };
}

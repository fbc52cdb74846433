import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { native } from "../paths.ts";
import { type ProgramResult, runProgram } from "../programs.ts";

async function digestOf(path: string, algorithm: string): Promise<string> {
  const hash = createHash(algorithm);
  for await (const chunk of createReadStream(native(path))) hash.update(chunk);
  return hash.digest("hex");
}

/** Null if the manager is not installed or does not know the file. Throws if it could not answer. */
function answer(manager: string, { missing, exitCode, stdout, stderr }: ProgramResult): string | null {
  if (missing || exitCode === 1) return null;
  if (exitCode !== 0) throw new Error(`${manager} could not say which package owns the file: ${stderr.trim()}`);
  return stdout;
}

async function dpkgPackage(path: string): Promise<string | null> {
  // With /usr merged, a package may list /bin/x for what the disk calls /usr/bin/x.
  for (const listed of new Set([path, path.replace(/^\/usr(?=\/(s?bin|lib\w*)\/)/, "")])) {
    const owners = answer("dpkg", await runProgram("dpkg-query", ["--search", listed.replace(/[[*?\\]/g, "\\$&")]));
    const lines = (owners ?? "").split("\n").filter((line) => line && !/^(local )?diversion /.test(line));
    for (const name of lines.flatMap((line) => line.slice(0, line.indexOf(": ")).split(", "))) {
      const md5 = await digestOf(path, "md5");
      const sums = await runProgram("dpkg-query", ["--control-show", name, "md5sums"]);
      const configuration = await runProgram("dpkg-query", ["--status", name]);
      if (sums.stdout.includes(`${md5}  ${listed.slice(1)}`) || configuration.stdout.includes(`${listed} ${md5}`))
        return name;
    }
  }
  return null;
}

async function rpmPackage(path: string): Promise<string | null> {
  const format = "[%{=NAME} %{FILEDIGESTS}\\n]";
  const files = answer("rpm", await runProgram("rpm", ["--query", "--queryformat", format, "--file", path]));
  if (!files) return null;
  const sha256 = await digestOf(path, "sha256");
  return (
    files
      .split("\n")
      .find((line) => line.endsWith(` ${sha256}`))
      ?.split(" ")[0] ?? null
  );
}

async function pacmanPackage(path: string): Promise<string | null> {
  const name = answer("pacman", await runProgram("pacman", ["-Qqo", path]))?.trim();
  if (!name) return null;
  const check = await runProgram("pacman", ["-Qkk", name]);
  return `${check.stdout}${check.stderr}`.includes(`${path} (`) ? null : name;
}

/** The system package that installed this file, if the file is still as the package shipped it. */
export async function packageOfUnaltered(path: string): Promise<string | null> {
  if (process.platform !== "linux") return null;
  return (await dpkgPackage(path)) ?? (await rpmPackage(path)) ?? (await pacmanPackage(path));
}

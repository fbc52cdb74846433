import { messageOf } from "../../core/errors.ts";
import type { Disk } from "../disk.ts";
import type { runProgram } from "../programs.ts";
import { readPlist } from "./plist.ts";

const quoted = (word: unknown) =>
  /^[\w/.:=@%+-]+$/.test(String(word)) ? String(word) : `'${String(word).replaceAll("'", '"')}'`;

function commandOf({ Program, ProgramArguments, EnvironmentVariables }: Record<string, unknown>): string {
  const words = Array.isArray(ProgramArguments) ? ProgramArguments : [];
  const inserted = Object(EnvironmentVariables).DYLD_INSERT_LIBRARIES;
  // With `Program`, the first argument is only the name that the process shows.
  const all = Program ? [Program, ...words.slice(1)] : words;
  return [...(inserted ? [`DYLD_INSERT_LIBRARIES=${inserted}`] : []), ...all].map(quoted).join(" ");
}

/** launchd's agents and daemons, apart from Apple's own, which are on a sealed volume. */
export async function readLaunchItems(
  disk: Disk,
  home: string,
  run: typeof runProgram,
  onGap: (reason: string) => void,
) {
  const items: { kind: string; name: string; command: string }[] = [];
  const report = (error: unknown) => onGap(messageOf(error));
  for (const folder of [`${home}/Library/LaunchAgents`, "/Library/LaunchAgents", "/Library/LaunchDaemons"]) {
    const kind = folder.endsWith("Agents") ? "launch agent" : "launch daemon";
    try {
      for (const file of disk.list(folder).filter((path) => path.endsWith(".plist"))) {
        const plist = await readPlist(run, disk.locate(file)).catch(report);
        if (plist) items.push({ kind, name: disk.resolve(file), command: commandOf(plist) });
      }
    } catch (error) {
      report(error);
    }
  }
  return items;
}

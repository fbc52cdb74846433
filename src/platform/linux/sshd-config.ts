import type { Disk } from "../disk.ts";
import { statements } from "./configuration.ts";

/** sshd's own limit on nested includes. */
const MAX_INCLUDE_DEPTH = 16;
const OLD_NAMES: Record<string, string> = { challengeresponseauthentication: "kbdinteractiveauthentication" };

export interface SshSetting {
  value: string;
  file: string;
  /** The condition of its `Match` block, or null if it holds for everyone. */
  match: string | null;
}

/** Every setting in effect, by lower-case keyword. As in sshd, the first value read wins, and a drop-in is read where it is included. */
export function readSshdConfig(disk: Disk): Map<string, SshSetting[]> {
  const settings = new Map<string, SshSetting[]>();
  const reading = new Set<string>();

  function read(file: string, inherited: string | null): void {
    if (reading.has(file) || reading.size > MAX_INCLUDE_DEPTH) return;
    reading.add(file);
    let match = inherited;
    for (const line of statements(disk.text(file))) {
      const [, written = "", rest = ""] = /^(\w+)[\s=]*(.*)$/.exec(line) ?? [];
      const keyword = Object.hasOwn(OLD_NAMES, written.toLowerCase())
        ? (OLD_NAMES[written.toLowerCase()] ?? "")
        : written.toLowerCase();
      const words = (rest.replace(/\s#.*/, "").match(/"[^"]*"|\S+/g) ?? []).map((word) => word.replaceAll('"', ""));
      const value = words.join(" ");
      if (keyword === "match") match = value;
      else if (keyword === "include") {
        const patterns = words.map((word) => (word.startsWith("/") ? word : `/etc/ssh/${word}`));
        for (const included of patterns.flatMap((pattern) => disk.glob(pattern))) read(included, match);
      } else {
        const earlier = settings.get(keyword) ?? [];
        if (!earlier.some((setting) => setting.match === match))
          settings.set(keyword, [...earlier, { value, file, match }]);
      }
    }
    reading.delete(file);
  }

  read(disk.has("/etc/ssh/sshd_config") ? "/etc/ssh/sshd_config" : "/usr/etc/ssh/sshd_config", null);
  // `Match all` holds for everyone, and like any block it overrides the general value.
  for (const [keyword, values] of settings) {
    const general = values.findIndex(({ match }) => match?.toLowerCase() === "all");
    const forAll = values[general];
    if (forAll)
      settings.set(keyword, [{ ...forAll, match: null }, ...values.slice(0, general).filter(({ match }) => match)]);
  }
  return settings;
}

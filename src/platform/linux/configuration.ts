import { posix } from "node:path";
import type { Disk } from "../disk.ts";

/** The lines that say something: trimmed, without blanks and comments. */
export const statements = (text: string | null): string[] =>
  (text ?? "")
    .split("\n")
    .map((line) => line.trim())
    .filter((line) => line !== "" && !/^[#;]/.test(line));

/** `key=value` lines, by lower-case `section.key` (or `key` outside a section). The last one wins. */
export function assignments(...texts: (string | null)[]): Map<string, string> {
  const values = new Map<string, string>();
  for (const text of texts) {
    let section = "";
    for (const line of statements(text)) {
      const equals = line.indexOf("=");
      if (line.startsWith("[")) section = `${line.slice(1, line.indexOf("]"))}.`;
      else if (equals > 0) {
        const value = line.slice(equals + 1).trim();
        values.set((section + line.slice(0, equals).trim()).toLowerCase(), value.replace(/^(["'])(.*)\1$/, "$2"));
      }
    }
  }
  return values;
}

/** The files of several drop-in folders, in the order of their names. Of two with one name, the earlier folder's counts. */
export function dropIns(disk: Disk, folders: string[], pattern = "*.conf"): string[] {
  const paths = folders.toReversed().flatMap((folder) => disk.glob(`${folder}/${pattern}`));
  const byName = new Map(paths.map((path) => [posix.basename(path), path]));
  return [...byName].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, path]) => path);
}

export const isEnabled = (disk: Disk, unit: string): boolean =>
  disk.glob(`/etc/systemd/system/*.wants/${unit}`).length > 0 &&
  disk.resolve(`/etc/systemd/system/${unit}`) !== "/dev/null";

export interface Account {
  name: string;
  password: string;
  uid: number;
  home: string;
}

export function readAccounts(disk: Disk): Account[] {
  return statements(disk.text("/etc/passwd")).flatMap((line) => {
    const [name = "", password = "", uid = "", , , home = ""] = line.split(":");
    return /^\d+$/.test(uid) ? { name, password, uid: Number(uid), home } : [];
  });
}

/** Below 1000 are the accounts of services, and 65534 is `nobody`. */
export const isPerson = ({ uid }: Pick<Account, "uid">): boolean => uid === 0 || (uid >= 1000 && uid !== 65_534);

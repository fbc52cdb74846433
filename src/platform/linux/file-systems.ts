import { statfsSync } from "node:fs";
import { native } from "../paths.ts";
import { readTextOrNull } from "../text-files.ts";

/** Their files are views into the kernel: endless, blocking, or with side effects when read. */
const KERNEL_VIEWS = new Set([
  0x9fa0, // proc
  0x62656572, // sysfs
  0x1cd1, // devpts
  0x27e0eb, // cgroup
  0x63677270, // cgroup2
  0x64626720, // debugfs
  0x74726163, // tracefs
  0x73636673, // securityfs
  0xcafe4a11, // bpf
  0x62656570, // configfs
  0xde5e81e4, // efivarfs
  0x6165676c, // pstore
  0xf97cff8c, // selinuxfs
  0x42494e4d, // binfmt_misc
  0x65735543, // fusectl
  0x19800202, // mqueue
]);

/** These keep no change time of their own, so a rewritten file can be made to look untouched. */
const WITHOUT_CHANGE_TIME = new Set([
  0x4d44, // FAT
  0x2011bab0, // exFAT
  0x65735546, // FUSE
]);

function typeOf(path: string): number {
  try {
    return process.platform === "linux" ? statfsSync(native(path)).type : 0;
  } catch {
    // Whoever opens the path next meets the same error, and reports it.
    return 0;
  }
}

export const isKernelView = (path: string): boolean => KERNEL_VIEWS.has(typeOf(path));
export const keepsChangeTime = (path: string): boolean => !WITHOUT_CHANGE_TIME.has(typeOf(path));

/** Disks that are mounted where desktops and people put removable ones. */
export function removableMounts(proc: string): string[] {
  const lines = (readTextOrNull(`${proc}/self/mounts`) ?? "").split("\n").map((line) => line.split(" "));
  return lines
    .filter(
      ([device = "", folder = ""]) => device.startsWith("/dev/") && /^\/(run\/media|media|mnt)(\/|$)/.test(folder),
    )
    .map(([, folder = ""]) =>
      folder.replace(/\\([0-7]{3})/g, (_, octal) => String.fromCharCode(Number.parseInt(octal, 8))),
    );
}

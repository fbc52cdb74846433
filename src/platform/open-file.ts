import { constants, openSync } from "node:fs";
import { codeOf } from "./system-errors.ts";

const { O_RDONLY, O_NOFOLLOW = 0, O_NONBLOCK = 0, O_NOATIME = 0 } = constants;

/** Opens a file to read it without following a link, waiting on a FIFO, or changing its access time. */
export function openUntouched(path: string | Buffer): number {
  const flags = O_RDONLY | O_NOFOLLOW | O_NONBLOCK;
  try {
    return openSync(path, flags | O_NOATIME);
  } catch (error) {
    // Only a file's owner may keep its access time.
    if (codeOf(error) !== "EPERM") throw error;
    return openSync(path, flags);
  }
}

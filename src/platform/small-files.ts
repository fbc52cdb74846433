import { closeSync, constants, fstatSync, openSync, readFileSync } from "node:fs";
import { MB } from "../core/units.ts";
import { sizeInWords } from "../core/words.ts";
import { native } from "./paths.ts";
import { codeOf } from "./system-errors.ts";
import { decodeText } from "./text-files.ts";

/** A browser's preferences, the largest of these files, reach a few megabytes. */
const MAX_SETTINGS_BYTES = 32 * MB;

export const isAbsence = (error: unknown): boolean => ["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "");

/** Reads a file that another program wrote. A FIFO, a device or a huge file in its place is an error, not a hang. */
export function readSmallFile(path: string, maxBytes: number): Buffer {
  const descriptor = openSync(native(path), constants.O_RDONLY | (constants.O_NONBLOCK ?? 0));
  try {
    const stats = fstatSync(descriptor);
    if (!stats.isFile()) throw new Error("it is not an ordinary file");
    if (stats.size > maxBytes) throw new Error(`it is larger than ${sizeInWords(maxBytes)}`);
    return readFileSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

export const readSmallText = (path: string): string => decodeText(readSmallFile(path, MAX_SETTINGS_BYTES));

/** Null only if there is no such file. One that is there and cannot be read is an error. */
export function readSmallTextIfThere(path: string): string | null {
  try {
    return readSmallText(path);
  } catch (error) {
    if (isAbsence(error)) return null;
    throw error;
  }
}

import { randomBytes } from "node:crypto";

/** Short enough to type after `cyd undo`, and never the same in two processes. */
export const newId = (): string => randomBytes(6).toString("hex");

import { ground } from "./migrations/001-ground.ts";

/** Append only: a migration that has been released is never edited. */
export const MIGRATIONS = [ground];

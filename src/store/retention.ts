import type { Queries } from "./queries.ts";

const DAY_MS = 86_400_000;

/** The journal is never trimmed: it is the record of what was done, and what undo works from. */
export const RETENTION = {
  eventDays: 30,
  /** About 150 MB of database. */
  events: 1_000_000,
  closedFindingDays: 365,
  scans: 1000,
};

export function applyRetention(queries: Queries, now: number): void {
  queries.run("DELETE FROM events WHERE minute < ?", now - RETENTION.eventDays * DAY_MS);
  queries.run(
    "DELETE FROM events WHERE rowid IN (SELECT rowid FROM events ORDER BY minute DESC LIMIT -1 OFFSET ?)",
    RETENTION.events,
  );
  queries.run(
    "DELETE FROM findings WHERE status IN ('resolved', 'dismissed') AND last_seen < ?",
    now - RETENTION.closedFindingDays * DAY_MS,
  );
  queries.run("DELETE FROM scans WHERE sequence <= (SELECT max(sequence) FROM scans) - ?", RETENTION.scans);
}

import type { Query, QueryClient } from "@tanstack/react-query";
import type { Topic } from "./query-client.ts";

/** Often enough for a progress bar, and rarely enough that a busy scan is not slowed by its own screen. */
const PAUSE_MS = 300;

/**
 * Refreshes the queries of changed topics. One that is in flight is asked again afterwards: cancelling it would starve
 * it during a burst of changes, and skipping it would miss the last change.
 */
export function createRefresher(client: QueryClient) {
  const outdated = new Set<Query>();
  let pause: number | undefined;

  function flush() {
    pause = undefined;
    if (outdated.size === 0) return;
    const due = new Set([...outdated].filter((query) => query.state.fetchStatus === "idle"));
    for (const query of due) outdated.delete(query);
    void client.invalidateQueries({ predicate: (query) => due.has(query) });
    pause = window.setTimeout(flush, PAUSE_MS);
  }

  return (changed: Topic[] | "everything") => {
    for (const query of client.getQueryCache().getAll()) {
      const affected = changed === "everything" || query.meta?.topics.some((topic) => changed.includes(topic));
      if (affected) outdated.add(query);
    }
    if (pause === undefined) flush();
  };
}

import { setImmediate as nextTurn } from "node:timers/promises";

/** Short enough that a request never waits noticeably. */
const TURN_MS = 8;

/** For long synchronous work: `await breathe()` lets the event loop run whenever a turn's time is used up. */
export function breathing(): () => Promise<void> {
  let since = performance.now();
  return async () => {
    if (performance.now() - since < TURN_MS) return;
    await nextTurn();
    since = performance.now();
  };
}

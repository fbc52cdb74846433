import { useSyncExternalStore } from "react";

function subscribe(notify: () => void) {
  document.addEventListener("visibilitychange", notify);
  return () => document.removeEventListener("visibilitychange", notify);
}

export const usePageVisible = (): boolean => useSyncExternalStore(subscribe, () => !document.hidden);

import { useSyncExternalStore } from "react";

/** The same width as Tailwind's `md:`, which is 768 px at the default font size. */
const DESKTOP = "(min-width: 48rem)";

function subscribe(notify: () => void) {
  const media = matchMedia(DESKTOP);
  media.addEventListener("change", notify);
  return () => media.removeEventListener("change", notify);
}

export const useDesktop = (): boolean => useSyncExternalStore(subscribe, () => matchMedia(DESKTOP).matches);

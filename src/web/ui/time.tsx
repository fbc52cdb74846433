import { formatAge, formatDateTime } from "../lib/format.ts";
import { useNow } from "../lib/use-now.ts";

const TICK_MS = 20_000;

/** "5 minutes ago", kept current. */
export function Age({ of }: { of: string | null }) {
  const now = useNow(TICK_MS);
  if (of === null) return "Never";
  return (
    <time dateTime={of} title={formatDateTime(of)}>
      {formatAge(of, now)}
    </time>
  );
}

import { Progress as Radix } from "radix-ui";

/** `share` runs from 0 to 1, and is null while the whole is not known. */
export function Progress({ label, share }: { label: string; share: number | null }) {
  const percent = share === null ? null : Math.floor(Math.min(share, 1) * 100);
  return (
    <Radix.Root aria-label={label} value={percent} className="h-2 overflow-hidden rounded-full bg-line">
      {percent === null ? (
        <Radix.Indicator key="sweep" className="h-full w-1/3 rounded-full bg-accent/60 motion-safe:animate-sweep" />
      ) : (
        <Radix.Indicator
          className="h-full rounded-full bg-accent transition-[width]"
          style={{ width: `${percent}%` }}
        />
      )}
    </Radix.Root>
  );
}

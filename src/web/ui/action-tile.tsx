import type { LucideIcon } from "lucide-react";
import { type ComponentProps, type ReactNode, useId } from "react";
import { IconChip } from "./icon-chip.tsx";

/** For a link that holds a `TileContent`. */
export const TILE_CLASSES =
  "card flex flex-col items-start gap-x-3 gap-y-2 p-3.5 text-left transition-colors sm:flex-row " +
  "not-disabled:hover:border-accent disabled:cursor-default disabled:border-dashed disabled:bg-transparent disabled:shadow-none";

interface Content {
  icon: LucideIcon;
  label: string;
  summary: ReactNode;
  muted?: boolean;
  id?: string;
}

export function TileContent({ icon, label, summary, muted, id }: Content) {
  return (
    <>
      <IconChip icon={icon} tone={muted ? "neutral" : "accent"} />
      <span className="min-w-0">
        <span className="block font-semibold">{label}</span>
        <span id={id} className="block text-[0.8125rem] text-muted">
          {summary}
        </span>
      </span>
    </>
  );
}

/** A large button with a sentence on what it does. */
export function ActionTile({ icon, label, summary, ...button }: Content & ComponentProps<"button">) {
  const id = useId();
  return (
    <button type="button" aria-label={label} aria-describedby={id} className={TILE_CLASSES} {...button}>
      <TileContent {...{ icon, label, summary, id }} muted={button.disabled} />
    </button>
  );
}

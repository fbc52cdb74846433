import type { LucideIcon } from "lucide-react";
import type { Tone } from "./tone.ts";

export function IconChip({ icon: Icon, tone = "neutral" }: { icon: LucideIcon; tone?: Tone }) {
  return (
    <span data-tone={tone} className="grid size-9 shrink-0 place-items-center rounded-[0.625rem] bg-tone/10 text-tone">
      <Icon aria-hidden className="size-[1.125rem]" />
    </span>
  );
}

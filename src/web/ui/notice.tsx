import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { TONE_ICONS, type Tone } from "./tone.ts";

interface Props {
  tone: Tone;
  title: ReactNode;
  icon?: LucideIcon;
  action?: ReactNode;
  children?: ReactNode;
}

export function Notice({ tone, title, icon: Icon = TONE_ICONS[tone], action, children }: Props) {
  return (
    <div
      data-tone={tone}
      className="flex flex-wrap items-center gap-3 rounded-xl border border-tone/20 bg-tone/6 p-3.5"
    >
      <div className="flex min-w-0 flex-1 basis-56 gap-2.5">
        <Icon aria-hidden className="mt-px size-[1.125rem] text-tone" />
        <div className="min-w-0">
          <p className="font-medium text-ink">{title}</p>
          {children && <div className="mt-0.5 text-muted">{children}</div>}
        </div>
      </div>
      {action}
    </div>
  );
}

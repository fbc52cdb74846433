import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { Item } from "../api/client.ts";
import { TONE_ICONS, type Tone } from "./tone.ts";

export interface Status {
  label: string;
  tone: Tone;
  icon?: LucideIcon;
}

export function StatusBadge({ label, tone, icon: Icon = TONE_ICONS[tone] }: Status) {
  return (
    <span
      data-tone={tone}
      className="inline-flex shrink-0 items-center gap-1 rounded-full bg-tone/10 py-0.5 pr-2 pl-1.5 text-xs font-medium whitespace-nowrap text-tone"
    >
      <Icon aria-hidden className="size-3.5" />
      {label}
    </span>
  );
}

type Severity = Item<"GET /api/security-alerts">["severity"];

const SEVERITIES: Record<Severity, Status> = {
  critical: { label: "Critical", tone: "danger" },
  high: { label: "High", tone: "warning" },
  medium: { label: "Medium", tone: "caution" },
  low: { label: "Low", tone: "good", icon: TONE_ICONS.accent },
};

export function SeverityBadge({ severity }: { severity: Severity }) {
  return <StatusBadge {...SEVERITIES[severity]} />;
}

/** A label that is no status. */
export function Tag({ children }: { children: ReactNode }) {
  return <span className="min-w-0 rounded-md border px-1.5 py-px text-xs font-medium text-muted">{children}</span>;
}

import type { ReactNode } from "react";

export function Facts({ children }: { children: ReactNode }) {
  return <dl className="stack gap-2">{children}</dl>;
}

export function Fact({ label, children }: { label: ReactNode; children: ReactNode }) {
  return (
    <div className="flex flex-wrap items-baseline gap-x-4">
      <dt className="w-32 shrink-0 text-muted">{label}</dt>
      <dd className="min-w-0 flex-1 basis-36 text-ink">{children}</dd>
    </div>
  );
}

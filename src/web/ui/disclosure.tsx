import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";

/** Detail that is one click deeper. It is rendered, and so fetched, only while open. */
export function Disclosure({ label, children }: { label: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details className="min-w-0" onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary className="flex min-h-6 w-fit list-none items-center gap-1 rounded text-[0.8125rem] font-medium text-accent">
        <ChevronRight aria-hidden className={open ? "size-4 rotate-90" : "size-4"} />
        {label}
      </summary>
      {open && <div className="stack mt-2 rounded-xl border p-3">{children}</div>}
    </details>
  );
}

import { Inbox, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface Props {
  title: string;
  icon?: LucideIcon;
  children?: ReactNode;
}

export function Empty({ title, icon: Icon = Inbox, children }: Props) {
  return (
    <div className="grid justify-items-center gap-1 rounded-xl border border-dashed px-4 py-6 text-center">
      <Icon aria-hidden className="mb-1 size-5 text-muted" />
      <p className="font-medium text-ink">{title}</p>
      {children && <p className="max-w-md text-muted">{children}</p>}
    </div>
  );
}

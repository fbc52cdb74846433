import { Children, type ReactNode } from "react";

export function List({ label, children }: { label: string; children: ReactNode }) {
  return (
    <ul aria-label={label} className="min-w-0 divide-y">
      {children}
    </ul>
  );
}

interface RowProps {
  title: ReactNode;
  badges?: ReactNode;
  actions?: ReactNode;
  children?: ReactNode;
}

export function Row({ title, badges, actions, children }: RowProps) {
  return (
    <li className="flex flex-wrap items-start justify-between gap-x-4 gap-y-2 py-3 first:pt-0 last:pb-0">
      <div className="stack flex-1 basis-72 gap-1 text-muted">
        <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
          <span className="min-w-0 font-medium text-ink">{title}</span>
          {badges}
        </div>
        {children}
      </div>
      {actions && <div className="flex flex-wrap items-center gap-2">{actions}</div>}
    </li>
  );
}

/** Small facts in one line, with dots between them. Each child is one fact. */
export function Meta({ children }: { children: ReactNode }) {
  return (
    <p className="text-xs text-muted *:not-last:after:mx-1.5 *:not-last:after:content-['·']">
      {Children.map(children, (fact) => fact && <span>{fact}</span>)}
    </p>
  );
}

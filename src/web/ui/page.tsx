import type { ReactNode } from "react";

interface Props {
  title: string;
  summary: string;
  /** Stands above the title, such as a link back. */
  above?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function PageTitle({ children }: { children: string }) {
  return <title>{`${children} · Cybernetic Defense`}</title>;
}

export function Page({ title, summary, above, actions, children }: Props) {
  return (
    <div className="stack md:gap-5">
      <PageTitle>{title}</PageTitle>
      <div className="flex flex-wrap items-end justify-between gap-3">
        <div className="min-w-0">
          {above}
          <h1 className="text-2xl font-semibold tracking-tight">{title}</h1>
          <p className="mt-1 text-muted">{summary}</p>
        </div>
        {actions}
      </div>
      {children}
    </div>
  );
}

/** Two panels, or stacks of them, side by side where there is room. */
export function Columns({ children }: { children: ReactNode }) {
  return <div className="grid grid-cols-1 items-start gap-4 md:gap-5 xl:grid-cols-2">{children}</div>;
}

export function Stack({ children }: { children: ReactNode }) {
  return <div className="stack md:gap-5">{children}</div>;
}

import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { PageTitle } from "../../ui/page.tsx";
import type { Tone } from "../../ui/tone.ts";

interface Props {
  title: string;
  icon: LucideIcon;
  tone?: Tone;
  children: ReactNode;
}

/** A page that has one thing to say. */
export function MessagePage({ title, icon: Icon, tone = "neutral", children }: Props) {
  return (
    <div className="card grid justify-items-center gap-3 px-6 py-14 text-center text-muted md:py-20 [&>p]:max-w-md">
      <PageTitle>{title}</PageTitle>
      <span
        data-tone={tone}
        className="mb-3 grid size-16 place-items-center rounded-full bg-tone/10 text-tone ring-8 ring-tone/5"
      >
        <Icon aria-hidden className="size-7" />
      </span>
      <h1 className="text-2xl font-semibold tracking-tight text-ink">{title}</h1>
      {children}
    </div>
  );
}

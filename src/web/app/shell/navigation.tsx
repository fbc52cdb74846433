import { Link } from "@tanstack/react-router";
import { DESTINATIONS, MENU_PATHS } from "../destinations.ts";

export function Navigation({ label, onNavigate }: { label: string; onNavigate?: () => void }) {
  return (
    <nav aria-label={label} className="stack gap-0.5">
      {MENU_PATHS.map((path) => {
        const { label, purpose, icon: Icon } = DESTINATIONS[path];
        return (
          <Link
            key={path}
            to={path}
            title={purpose}
            onClick={onNavigate}
            className="flex min-h-10 items-center gap-3 rounded-lg px-3 font-medium text-muted hover:bg-sunken hover:text-ink aria-[current]:bg-accent/10 aria-[current]:font-semibold aria-[current]:text-accent md:min-h-9"
          >
            <Icon aria-hidden className="size-[1.125rem]" />
            {label}
          </Link>
        );
      })}
    </nav>
  );
}

import { Link } from "@tanstack/react-router";
import { Settings } from "lucide-react";
import { ThemeButton } from "../../features/theme/theme-controls.tsx";
import { formatClock } from "../../lib/format.ts";
import { useNow } from "../../lib/use-now.ts";
import { buttonClasses } from "../../ui/button.tsx";
import { DeviceIndicators } from "./device-indicators.tsx";
import { MobileMenu } from "./mobile-menu.tsx";

const NAME = "Cybernetic Defense";
const TAGLINE = "Protection you can check and undo";

function Clock() {
  return <time>{formatClock(useNow(1000))}</time>;
}

function SettingsLink() {
  return (
    <Link to="/settings" aria-label="Open settings" className={buttonClasses({ variant: "quiet", size: "icon" })}>
      <Settings aria-hidden className="size-4" />
    </Link>
  );
}

export function DesktopHeader() {
  return (
    <header className="sticky top-0 z-30 flex h-14 items-center gap-1 border-b bg-surface px-5">
      <Link to="/" className="flex items-center gap-2.5 rounded text-base font-semibold tracking-tight">
        <img src="/favicon.svg" alt="" className="size-7" />
        {NAME}
      </Link>
      <p className="mr-auto ml-3 border-l pl-4 text-muted">{TAGLINE}</p>
      <p className="mr-2 text-muted">
        <Clock />
      </p>
      <ThemeButton />
      <SettingsLink />
    </header>
  );
}

export function MobileHeader() {
  return (
    <header className="border-b bg-surface">
      <div className="grid grid-cols-[1fr_auto_1fr] items-center px-4 pt-2 text-xs text-muted">
        <Clock />
        <span className="font-semibold text-ink">{NAME}</span>
        <DeviceIndicators />
      </div>
      <div className="flex items-center py-1 pr-1.5 pl-4">
        <img src="/favicon.svg" alt="" className="size-7" />
        <p className="mr-auto ml-2.5 text-[0.8125rem] text-muted">{TAGLINE}</p>
        <SettingsLink />
        <MobileMenu />
      </div>
    </header>
  );
}

import { Outlet, useRouter } from "@tanstack/react-router";
import { useEffect, useRef } from "react";
import { TrialNotice } from "../../features/firewall/trial-notice.tsx";
import { PaymentCard } from "../../features/support/payment-card.tsx";
import { SupportBanner } from "../../features/support/support-banner.tsx";
import { useDesktop } from "../../lib/use-desktop.ts";
import { buttonClasses } from "../../ui/button.tsx";
import { OwnerOnly } from "../../ui/owner-only.tsx";
import { BottomBar } from "./bottom-bar.tsx";
import { DesktopHeader, MobileHeader } from "./headers.tsx";
import { Sidebar } from "./sidebar.tsx";

/** The page itself keeps its place in both layouts, so that turning a tablet loses nothing that was typed. */
export function Shell() {
  const desktop = useDesktop();
  const router = useRouter();
  const main = useRef<HTMLElement>(null);

  useEffect(
    () =>
      router.subscribe("onResolved", ({ fromLocation, pathChanged }) => {
        // As after a full page load, the keyboard and a screen reader go on from the new page.
        if (fromLocation && pathChanged) main.current?.focus({ preventScroll: true });
      }),
    [router],
  );

  return (
    <>
      <a
        href="#content"
        className={`fixed top-2 left-2 z-50 not-focus:-translate-y-20 ${buttonClasses({ variant: "primary" })}`}
      >
        Skip to content
      </a>
      {desktop ? <DesktopHeader /> : <MobileHeader />}
      <div className="flex">
        {desktop && <Sidebar />}
        <main
          ref={main}
          id="content"
          tabIndex={-1}
          className="mx-auto flex max-w-7xl min-w-0 flex-1 flex-col justify-between gap-4 p-4 pb-24 outline-none md:gap-5 md:p-6 xl:px-8"
        >
          <div className="stack md:gap-5">
            <OwnerOnly otherwise={null}>
              <TrialNotice />
            </OwnerOnly>
            <Outlet />
          </div>
          {desktop ? <SupportBanner /> : <PaymentCard />}
        </main>
      </div>
      {!desktop && <BottomBar />}
    </>
  );
}

import { Link } from "@tanstack/react-router";
import { MaliciousAppsPanel } from "../../features/apps/malicious-apps.tsx";
import { PermissionsPanel } from "../../features/apps/permissions.tsx";
import { PhonePanel } from "../../features/apps/phone-panel.tsx";
import { RecentActionsPanel } from "../../features/journal/journal-panels.tsx";
import { buttonClasses } from "../../ui/button.tsx";
import { OwnerOnly } from "../../ui/owner-only.tsx";
import { Page } from "../../ui/page.tsx";

export function PermissionsPage() {
  const link = (
    <Link to="/malicious-apps" className={buttonClasses()}>
      Look for Malicious Apps
    </Link>
  );
  return (
    <Page title="App Permissions" summary="What each app may reach, as the system itself records it." actions={link}>
      <OwnerOnly>
        <PermissionsPanel />
        <PhonePanel />
        <RecentActionsPanel />
      </OwnerOnly>
    </Page>
  );
}

export function MaliciousAppsPage() {
  return (
    <Page
      title="Malicious App Remover"
      summary="Finds stalkerware and other harmful apps, and helps you remove them safely."
    >
      <OwnerOnly>
        <MaliciousAppsPanel />
        <PhonePanel />
        <RecentActionsPanel />
      </OwnerOnly>
    </Page>
  );
}

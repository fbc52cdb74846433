import { NotBuiltBadge } from "../../ui/not-built.tsx";
import { Page } from "../../ui/page.tsx";

export function SettingsPage() {
  return (
    <Page title="Settings" summary="">
      <NotBuiltBadge />
    </Page>
  );
}

import { TipTabs } from "../../features/tips/tips.tsx";
import { OwnerOnly } from "../../ui/owner-only.tsx";
import { Page } from "../../ui/page.tsx";

export function SecurityTipsPage() {
  return (
    <Page title="Security Tips" summary="What this computer needs comes first, then advice that helps everyone.">
      <OwnerOnly>
        <TipTabs />
      </OwnerOnly>
    </Page>
  );
}

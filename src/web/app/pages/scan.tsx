import { NotBuiltBadge } from "../../ui/not-built.tsx";
import { Page } from "../../ui/page.tsx";

export function ScanPage() {
  return (
    <Page title="Scan" summary="">
      <NotBuiltBadge />
    </Page>
  );
}

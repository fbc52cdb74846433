import { NotBuiltBadge } from "../../ui/not-built.tsx";
import { Page } from "../../ui/page.tsx";

export function ReportsPage() {
  return (
    <Page title="Reports" summary="">
      <NotBuiltBadge />
    </Page>
  );
}

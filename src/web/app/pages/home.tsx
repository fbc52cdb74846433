import { NotBuiltBadge } from "../../ui/not-built.tsx";
import { Page } from "../../ui/page.tsx";

export function HomePage() {
  return (
    <Page title="Home" summary="">
      <NotBuiltBadge />
    </Page>
  );
}

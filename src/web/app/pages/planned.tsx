import { NotBuiltBadge } from "../../ui/not-built.tsx";
import { DESTINATIONS, type Path } from "../destinations.ts";
import { MessagePage } from "./message-page.tsx";
import { HomeLink } from "./not-found.tsx";

export function plannedPage(path: Path, plan: string) {
  const { label, icon } = DESTINATIONS[path];
  return function PlannedPage() {
    return (
      <MessagePage title={label} icon={icon}>
        <NotBuiltBadge />
        <p>{plan}</p>
        <HomeLink />
      </MessagePage>
    );
  };
}

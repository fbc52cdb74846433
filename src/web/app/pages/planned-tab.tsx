import { NotBuilt } from "../../ui/not-built.tsx";
import type { Tab } from "../../ui/tabs.tsx";

export const plannedTab = (id: string, label: string, title: string, plan: string): Tab => ({
  id,
  label,
  content: <NotBuilt title={title} plan={plan} />,
});

import { Hammer, type LucideIcon } from "lucide-react";
import { StatusBadge } from "./badge.tsx";
import { Panel } from "./panel.tsx";

interface Props {
  title: string;
  /** One sentence on what it will do. */
  plan: string;
  icon?: LucideIcon;
}

export function NotBuiltBadge() {
  return <StatusBadge tone="neutral" icon={Hammer} label="Not built yet" />;
}

export function NotBuilt({ title, plan, icon }: Props) {
  return <Panel title={title} summary={plan} icon={icon} actions={<NotBuiltBadge />} />;
}

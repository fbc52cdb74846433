import { Ban, Eye, Lock } from "lucide-react";
import type { Item } from "../../api/client.ts";
import type { Status } from "../../ui/badge.tsx";

export type Rule = Item<"GET /api/port-security/rules">;

export const RULE_ACTIONS: Record<Rule["action"], Status & { effect: string }> = {
  monitor: { label: "Monitor", tone: "accent", icon: Eye, effect: "Lets connections in, and lists each under Events." },
  block: { label: "Block", tone: "danger", icon: Ban, effect: "Drops connections, those already open too." },
  quarantine: {
    label: "Quarantine",
    tone: "warning",
    icon: Lock,
    effect: "Blocks ahead of every other rule, until released.",
  },
  allow: {
    label: "Allow",
    tone: "good",
    effect: "Lets connections in ahead of later rules. Blocked addresses stay out.",
  },
};

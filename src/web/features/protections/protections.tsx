import { Link } from "@tanstack/react-router";
import { CircleSlash, Shield } from "lucide-react";
import type { Item } from "../../api/client.ts";
import { useApiQuery } from "../../api/use-api-query.ts";
import { type Status, StatusBadge } from "../../ui/badge.tsx";
import { ButtonRow, buttonClasses } from "../../ui/button.tsx";
import { List, Row } from "../../ui/list.tsx";
import { OwnerOnly } from "../../ui/owner-only.tsx";
import { Panel } from "../../ui/panel.tsx";
import { QueryState } from "../../ui/query-state.tsx";
import { WithCommands } from "../../ui/with-commands.tsx";

type Protection = Item<"GET /api/protections">;

const STATES: Record<Protection["state"], Status> = {
  on: { label: "On", tone: "good" },
  off: { label: "Off", tone: "neutral" },
  degraded: { label: "Limited", tone: "caution" },
  unavailable: { label: "Unavailable", tone: "warning", icon: CircleSlash },
};

const useProtections = () =>
  useApiQuery("GET /api/protections", {}, { topics: ["protections", "settings", "feeds"], pollMs: 5000 });

/** Protections in one state for one reason share a row, so that a missing helper is one thing to do and not five. */
function grouped(protections: Protection[]): Protection[] {
  const rows = new Map<string, Protection>();
  for (const protection of protections) {
    const key = `${protection.state} ${protection.reason}`;
    const row = rows.get(key);
    rows.set(key, row ? { ...row, name: `${row.name}, ${protection.name}` } : protection);
  }
  const rank = ({ state }: Protection) => ["degraded", "unavailable", "on", "off"].indexOf(state);
  return [...rows.values()].sort((a, b) => rank(a) - rank(b));
}

export function ProtectionSummary() {
  return (
    <section aria-label="Security Status" className="stack gap-2.5 border-t px-3 pt-4">
      <p className="eyebrow">Security Status</p>
      <QueryState query={useProtections()}>
        {(protections) => (
          <ul className="stack gap-2 text-[0.8125rem]">
            {protections.map(({ id, name, state }) => (
              <li key={id} className="flex items-center justify-between gap-2">
                {name}
                <StatusBadge {...STATES[state]} />
              </li>
            ))}
          </ul>
        )}
      </QueryState>
    </section>
  );
}

export function ProtectionsPanel() {
  return (
    <Panel
      title="Protections"
      summary="What each one reports about itself right now."
      icon={Shield}
      anchor="protections"
    >
      <QueryState query={useProtections()}>
        {(protections) => (
          <List label="Protections">
            {grouped(protections).map(({ id, name, state, reason, remedy }) => (
              <Row
                key={id}
                title={name}
                badges={
                  <span className="ml-auto flex">
                    <StatusBadge {...STATES[state]} />
                  </span>
                }
              >
                {(reason || remedy) && (
                  <p>
                    <WithCommands>{[reason, remedy].filter(Boolean).join(" ")}</WithCommands>
                  </p>
                )}
              </Row>
            ))}
          </List>
        )}
      </QueryState>
      <OwnerOnly otherwise={null}>
        <ButtonRow className="border-t pt-4">
          <Link
            to="/reports"
            search={{ tab: "ai-antivirus", view: "intel" }}
            className={buttonClasses({ size: "small" })}
          >
            Go to Updates
          </Link>
          <Link to="/settings" className={buttonClasses({ size: "small" })}>
            Switch On or Off
          </Link>
        </ButtonRow>
      </OwnerOnly>
    </Panel>
  );
}

import { type Status, StatusBadge } from "./badge.tsx";
import { List, Row } from "./list.tsx";
import { WithCommands } from "./with-commands.tsx";

const STATES = {
  on: { label: "On", tone: "good" },
  off: { label: "Off", tone: "neutral" },
  degraded: { label: "Limited", tone: "caution" },
  unavailable: { label: "Unavailable", tone: "caution" },
} satisfies Record<string, Status>;

interface Check {
  name: string;
  state: keyof typeof STATES;
  detail: string;
}

/** The parts that a panel depends on, each with what it is doing or why it is not. */
export function CheckList({ label, checks }: { label: string; checks: Check[] }) {
  return (
    <List label={label}>
      {checks.map(({ name, state, detail }) => (
        <Row key={name} title={name} badges={<StatusBadge {...STATES[state]} />}>
          <p>
            <WithCommands>{detail}</WithCommands>
          </p>
        </Row>
      ))}
    </List>
  );
}

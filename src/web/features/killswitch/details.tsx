import { History, Unplug } from "lucide-react";
import type { Answer } from "../../../contract/routes.ts";
import { StatusBadge, Tag } from "../../ui/badge.tsx";
import { Empty } from "../../ui/empty.tsx";
import { Fact, Facts } from "../../ui/facts.tsx";
import { List, Meta, Row } from "../../ui/list.tsx";
import { UrlTabs } from "../../ui/tabs.tsx";
import { Age } from "../../ui/time.tsx";
import { Untrusted } from "../../ui/untrusted.tsx";
import { METHODS } from "./methods.ts";

type Status = Answer<"GET /api/killswitch/status">;

const PROTOCOLS_SHOWN = 5;
const KINDS = { interface: "Interface", radio: "Radio", connection: "Connection" };

function Targets({ targets, unlistedConnections }: Status) {
  if (targets.length === 0) return <Empty icon={Unplug} title="This computer has no network interface" />;
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a list that scrolls must be reachable by keyboard. */}
      <section aria-label="Targets" tabIndex={0} className="max-h-100 overflow-y-auto">
        <List label="Interfaces, radios and connections">
          {targets.map(({ name, address, deviceType, languages, isCut }, index) => (
            <Row
              key={index}
              title={<Untrusted>{name}</Untrusted>}
              badges={
                <>
                  <Tag>{KINDS[deviceType]}</Tag>
                  {isCut && <StatusBadge label="Cut" tone="danger" icon={Unplug} />}
                </>
              }
            >
              {address && <Untrusted mono>{address}</Untrusted>}
              <Meta>
                {languages.slice(0, PROTOCOLS_SHOWN)}
                {languages.length > PROTOCOLS_SHOWN && `+${languages.length - PROTOCOLS_SHOWN} more`}
              </Meta>
            </Row>
          ))}
        </List>
      </section>
      {unlistedConnections && (
        <p className="text-xs text-muted">
          <Untrusted>{unlistedConnections}</Untrusted> They are cut all the same.
        </p>
      )}
    </>
  );
}

function Methods({ operationalMode }: Status) {
  return (
    <List label="Methods">
      {Object.entries(METHODS).map(([mode, { name, effect }]) => (
        <Row
          key={mode}
          title={name}
          badges={mode === operationalMode && <StatusBadge label="In force" tone="danger" />}
        >
          {effect}
        </Row>
      ))}
    </List>
  );
}

function Operations({ recentOperations }: Status) {
  if (recentOperations.length === 0) return <Empty icon={History} title="The killswitch has not been used lately" />;
  return (
    <List label="Operations">
      {recentOperations.map(({ operationId, methodsDeployed, effect, timestamp, successfulShutdowns, targetCount }) => (
        <Row key={operationId} title={methodsDeployed.map((mode) => METHODS[mode].name).join(", ")}>
          <Untrusted>{effect}</Untrusted>
          <Meta>
            <Age of={timestamp} />
            {`${successfulShutdowns} of ${targetCount} targets cut`}
          </Meta>
        </Row>
      ))}
    </List>
  );
}

function Capabilities({ killswitchCapability, systemCapabilities }: Status) {
  return (
    <Facts>
      <Fact label="Reach">{killswitchCapability}</Fact>
      <Fact label="Protocols">{systemCapabilities.supportedLanguages.join(", ")}</Fact>
      <Fact label="Platforms">{systemCapabilities.supportedPlatforms.join(", ")}</Fact>
      <Fact label="Lasts">Until you reset it, through a restart too.</Fact>
      <Fact label="Without this page">
        <code>cyd killswitch off</code> or <code>sudo cyd helper reset</code>
      </Fact>
    </Facts>
  );
}

export function Details({ status }: { status: Status }) {
  const tabs = [
    { id: "targets", label: "Targets", content: <Targets {...status} /> },
    { id: "methods", label: "Methods", content: <Methods {...status} /> },
    { id: "operations", label: "Operations", content: <Operations {...status} /> },
    { id: "capabilities", label: "Capabilities", content: <Capabilities {...status} /> },
  ];
  return <UrlTabs label="Killswitch details" look="panel" param="killswitch" tabs={tabs} />;
}

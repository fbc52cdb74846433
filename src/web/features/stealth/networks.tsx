import { Router } from "lucide-react";
import type { Answer } from "../../../contract/routes.ts";
import { useApiAction } from "../../api/use-action.ts";
import { Tag } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { List, Row } from "../../ui/list.tsx";
import { Section } from "../../ui/panel.tsx";
import { Untrusted } from "../../ui/untrusted.tsx";

type Network = Answer<"GET /api/stealth">["networks"][number];

const MEANINGS = {
  home: "A home network. Stealth that came on by itself goes off here.",
  public: "A public network. Stealth comes on whenever you join it.",
};

function NetworkRow({ id, name, trust, isCurrent }: Network) {
  const label = useApiAction("PUT /api/stealth/networks/{id}", { failure: { title: "Network Not Saved" } });
  const choice = (wanted: Network["trust"], text: string) =>
    wanted !== trust && (
      <Button
        size="small"
        variant={wanted ? "secondary" : "quiet"}
        pending={label.isPending && label.variables.body.trust === wanted}
        onClick={() => label.mutate({ params: { id }, body: { trust: wanted } })}
      >
        {text}
      </Button>
    );
  return (
    <Row
      title={<Untrusted>{name}</Untrusted>}
      badges={isCurrent && <Tag>Connected</Tag>}
      actions={
        <>
          {choice("home", "It Is Home")}
          {choice("public", "It Is Public")}
          {choice(null, "Forget")}
        </>
      }
    >
      {trust ? MEANINGS[trust] : "Is this your own network, or one that strangers share, as in a café?"}
    </Row>
  );
}

export function Networks({ networks }: { networks: Network[] }) {
  return (
    <Section title="Networks" summary="Each is recognised by its router.">
      {networks.length === 0 ? (
        <Empty icon={Router} title="No network recognised">
          That takes an IPv4 router with a hardware address, as on Wi-Fi or a cable.
        </Empty>
      ) : (
        <List label="Networks">
          {networks.map((network) => (
            <NetworkRow key={network.id} {...network} />
          ))}
        </List>
      )}
    </Section>
  );
}

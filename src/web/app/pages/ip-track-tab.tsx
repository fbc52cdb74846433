import { ContactsPanel } from "../../features/attackers/contacts-panel.tsx";
import { FeedList } from "../../features/feeds/feed-list.tsx";
import { SubnetBlock } from "../../features/firewall/subnet-block.tsx";
import { InlineSettings } from "../../features/settings/setting-switch.tsx";

export default function IpTrackTab() {
  return (
    <ContactsPanel
      settings={<InlineSettings names={["autoBlockSuspiciousConnections", "blockListedAddresses"]} />}
      feeds={<FeedList />}
      subnetBlock={<SubnetBlock />}
    />
  );
}

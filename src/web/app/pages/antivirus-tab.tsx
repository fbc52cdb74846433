import { AntivirusPanel } from "../../features/antivirus/antivirus-panel.tsx";
import { FeedList } from "../../features/feeds/feed-list.tsx";

export default function AntivirusTab() {
  return <AntivirusPanel feeds={<FeedList />} />;
}

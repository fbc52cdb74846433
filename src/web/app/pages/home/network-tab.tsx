import { NetworkActivityCard } from "../../../features/transmissions/network-activity.tsx";
import { NotBuilt } from "../../../ui/not-built.tsx";

export default function NetworkTab() {
  return (
    <>
      <NetworkActivityCard />
      <NotBuilt
        title="Middle-man Detection"
        plan="It will notice when a proxy, a forged gateway or a changed resolver intercepts your traffic."
      />
    </>
  );
}

import { PerpetualDefensePanel } from "../../features/perpetual/perpetual-panels.tsx";

export default function PerpetualTab() {
  return <PerpetualDefensePanel />;
}

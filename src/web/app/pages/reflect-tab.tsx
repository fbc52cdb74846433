import { ReflectionPanel } from "../../features/reflection/reflection-panel.tsx";
import { ReportsPanel } from "../../features/reflection/reports.tsx";

export default function ReflectTab() {
  return (
    <>
      <ReflectionPanel />
      <ReportsPanel />
    </>
  );
}

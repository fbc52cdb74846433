import { PrivacyEventsPanel, PrivacyPanel, PrivacyScanPanel } from "../../../features/privacy/privacy-panels.tsx";
import { Columns, Stack } from "../../../ui/page.tsx";

export default function PrivacyTab() {
  return (
    <Columns>
      <PrivacyPanel />
      <Stack>
        <PrivacyEventsPanel />
        <PrivacyScanPanel />
      </Stack>
    </Columns>
  );
}

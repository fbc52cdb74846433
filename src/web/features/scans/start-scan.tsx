import { HardDrive, Zap } from "lucide-react";
import { formatDuration } from "../../lib/format.ts";
import { ActionTile } from "../../ui/action-tile.tsx";
import { Button, type ButtonProps } from "../../ui/button.tsx";
import { durationOf, SCAN_NAMES, type StartableScan, useScans, useStartScan } from "./queries.ts";

export function StartScanButton({ scan, disabled, ...button }: ButtonProps & { scan: StartableScan }) {
  const { start, busy } = useStartScan(scan);
  return <Button {...button} disabled={disabled || busy} onClick={start} />;
}

const TILES = {
  quick: {
    icon: Zap,
    brief: "The likeliest places",
    covers: "Downloads, desktop, temporary folders, start-up entries and running programs.",
  },
  full: { icon: HardDrive, brief: "All your files", covers: "Your whole home folder and any removable disks." },
};

export function StartScanTile({ scan, detailed }: { scan: keyof typeof TILES; detailed?: boolean }) {
  const { start, busy } = useStartScan(scan);
  const { icon, brief, covers } = TILES[scan];
  const last = useScans().data?.find(({ scanType, status }) => scanType === scan && status === "completed");
  const took = last ? durationOf(last) : null;
  const summary = took === null ? covers : `${covers} Last time it took ${formatDuration(took)}.`;
  return (
    <ActionTile
      icon={icon}
      label={SCAN_NAMES[scan]}
      summary={detailed ? summary : brief}
      disabled={busy}
      onClick={start}
    />
  );
}

import { counted, formatPercent, ifMeasured } from "../../lib/format.ts";
import { Stat } from "../../ui/stat.tsx";

/** A share that comes from the owner's verdicts means nothing without their number. */
export function VerdictShare({
  label,
  percent,
  verdicts,
}: {
  label: string;
  percent: number | null;
  verdicts: number;
}) {
  return (
    <Stat
      label={label}
      value={ifMeasured(percent, formatPercent)}
      hint={percent === null ? "You have judged no detection yet." : `From ${counted(verdicts, "verdict")}`}
    />
  );
}

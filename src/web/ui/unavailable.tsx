import { Notice } from "./notice.tsx";
import { WithCommands } from "./with-commands.tsx";

/** In place of a list that this computer cannot provide. */
export function Unavailable({ reason }: { reason: string }) {
  return (
    <Notice tone="caution" title="Unavailable">
      <WithCommands>{reason}</WithCommands>
    </Notice>
  );
}

import { SwitchRow } from "../../ui/switch.tsx";

/** Offered only once a block has been refused. */
export function ForceSwitch(props: { checked: boolean; onChange: (force: boolean) => void }) {
  return (
    <SwitchRow
      label="Block it anyway"
      summary={
        <>
          This can cut you off. If it does, <code>sudo cyd helper reset</code> lifts everything.
        </>
      }
      {...props}
    />
  );
}

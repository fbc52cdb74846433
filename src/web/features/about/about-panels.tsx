import { Info, Monitor } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useConnection } from "../../api/connection.tsx";
import { formatDateTime } from "../../lib/format.ts";
import { Button, ButtonRow } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Fact, Facts } from "../../ui/facts.tsx";
import { Panel } from "../../ui/panel.tsx";
import { Untrusted } from "../../ui/untrusted.tsx";

export function DeviceInfoPanel() {
  const { version, builtAt, databaseVersion, platform } = useConnection().about;
  return (
    <Panel title="Device Information" summary="The copy of Cybernetic Defense that is running here." icon={Monitor}>
      <Facts>
        <Fact label="App version">{version}</Fact>
        <Fact label="Last updated">{formatDateTime(builtAt)}</Fact>
        <Fact label="Database version">{databaseVersion}</Fact>
        <Fact label="Platform">{platform}</Fact>
      </Facts>
    </Panel>
  );
}

function Topic({ title, summary, children }: { title: string; summary: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button onClick={() => setOpen(true)}>{title}</Button>
      {open && (
        <Dialog title={title} summary={summary} onClose={close} footer={<Button onClick={close}>Close</Button>}>
          {children}
        </Dialog>
      )}
    </>
  );
}

function SupportTopic() {
  const { supportUrl } = useConnection().about;
  return (
    <Topic
      title="Contact Support"
      summary={supportUrl ? "Help for this installation is at:" : "No support address is set."}
    >
      {supportUrl ? (
        <a href={supportUrl} target="_blank" rel="noreferrer" className="link">
          <Untrusted>{supportUrl}</Untrusted>
        </a>
      ) : (
        <p>
          Whoever set up this computer can name one in <code>CYD_SUPPORT_URL</code>.
        </p>
      )}
    </Topic>
  );
}

export function AboutPanel() {
  return (
    <Panel title="About" summary="Free software that runs on this computer, with no account." icon={Info}>
      <ButtonRow>
        <Topic title="Privacy Policy" summary="Nothing leaves this computer except the requests that download feeds.">
          <p>Your files, their names, scan results and settings stay here. There is no account and no tracking.</p>
          <p>
            A feed's publisher sees this computer's address, and your key if you set one. You can switch off each feed,
            or Auto Update as a whole.
          </p>
        </Topic>
        <Topic title="Terms of Service" summary="Cybernetic Defense is under the MIT licence.">
          <p>You may use, copy, change and share it, as long as its licence text goes with it.</p>
          <p>It comes as it is, with no warranty of any kind. No scanner finds every threat, so keep backups.</p>
        </Topic>
        <SupportTopic />
      </ButtonRow>
    </Panel>
  );
}

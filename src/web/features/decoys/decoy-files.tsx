import { FileKey } from "lucide-react";
import type { Answer } from "../../../contract/routes.ts";
import { useApiAction, withReceipt } from "../../api/use-action.ts";
import { type Status, StatusBadge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { Empty } from "../../ui/empty.tsx";
import { List, Row } from "../../ui/list.tsx";
import { Section } from "../../ui/panel.tsx";
import { Untrusted } from "../../ui/untrusted.tsx";

type Files = Answer<"GET /api/credential-spoofing/status">["files"];

const CONDITIONS: Record<Files[number]["condition"], Status> = {
  intact: { label: "In place", tone: "good" },
  changed: { label: "Changed, no longer watched", tone: "caution" },
  gone: { label: "Gone", tone: "caution" },
};

export function DecoyFiles({ files }: { files: Files }) {
  const plant = useApiAction("POST /api/credential-spoofing/files", {
    success: withReceipt("Decoy Files Planted"),
    failure: { title: "Planting Failed", text: "No decoy file was made." },
  });
  const remove = useApiAction("DELETE /api/credential-spoofing/files", {
    success: withReceipt("Decoy Files Removed"),
    failure: { title: "Removal Failed", text: "Some decoy files may remain." },
  });
  const actions = (
    <>
      {(files.length === 0 || files.some(({ condition }) => condition !== "intact")) && (
        <Button variant="primary" icon={FileKey} pending={plant.isPending} onClick={() => plant.mutate({})}>
          Plant Decoy Files
        </Button>
      )}
      {files.length > 0 && (
        <Button pending={remove.isPending} onClick={() => remove.mutate({})}>
          Remove Decoy Files
        </Button>
      )}
    </>
  );
  return (
    <Section
      title="Decoy files"
      summary="Hidden files of false passwords. You are alerted when anything opens one, so leave them out of your backups."
      actions={actions}
    >
      {files.length === 0 ? (
        <Empty icon={FileKey} title="No decoy file is planted" />
      ) : (
        <List label="Decoy files">
          {files.map(({ path, condition }) => (
            <Row
              key={path}
              title={<Untrusted mono>{path}</Untrusted>}
              badges={<StatusBadge {...CONDITIONS[condition]} />}
            />
          ))}
        </List>
      )}
    </Section>
  );
}

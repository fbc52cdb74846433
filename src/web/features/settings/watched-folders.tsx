import { FolderOpen, Plus } from "lucide-react";
import { useState } from "react";
import { Button } from "../../ui/button.tsx";
import { Form, TextField } from "../../ui/field.tsx";
import { List, Row } from "../../ui/list.tsx";
import { Panel } from "../../ui/panel.tsx";
import { Untrusted } from "../../ui/untrusted.tsx";
import type { Editing } from "./setting-switch.tsx";

export function WatchedFolders({ settings: { watchedFolders }, editor }: Editing) {
  const [typed, setTyped] = useState("");
  const folder = typed.trim();
  const known = watchedFolders.includes(folder);

  async function add() {
    if (!folder || known || editor.saving) return;
    if (await editor.save({ watchedFolders: [...watchedFolders, folder] })) setTyped("");
  }
  const remove = (path: string) => editor.save({ watchedFolders: watchedFolders.filter((other) => other !== path) });

  return (
    <Panel
      title="Watched Folders"
      summary="Real-time Protection watches these, besides Downloads and the desktop."
      icon={FolderOpen}
    >
      {watchedFolders.length > 0 && (
        <List label="Watched folders">
          {watchedFolders.map((path) => (
            <Row
              key={path}
              title={<Untrusted mono>{path}</Untrusted>}
              actions={
                <Button size="small" disabled={editor.saving} onClick={() => remove(path)}>
                  Remove
                </Button>
              }
            />
          ))}
        </List>
      )}
      <Form onSubmit={add}>
        <TextField
          required
          label="Folder to watch"
          hint="Its full path on this computer."
          error={known && !editor.saving ? "This folder is watched already." : null}
          value={typed}
          onChange={setTyped}
          beside={
            <Button type="submit" icon={Plus}>
              Add
            </Button>
          }
        />
      </Form>
    </Panel>
  );
}

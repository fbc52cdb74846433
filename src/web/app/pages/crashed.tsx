import type { ErrorComponentProps } from "@tanstack/react-router";
import { OctagonAlert } from "lucide-react";
import { Button } from "../../ui/button.tsx";
import { Untrusted } from "../../ui/untrusted.tsx";
import { MessagePage } from "./message-page.tsx";

export function CrashedPage({ error }: ErrorComponentProps) {
  return (
    <MessagePage title="This page could not be shown" icon={OctagonAlert} tone="danger">
      <p>
        <Untrusted>{error instanceof Error ? error.message : String(error)}</Untrusted>
      </p>
      <Button variant="primary" onClick={() => location.reload()}>
        Reload
      </Button>
    </MessagePage>
  );
}

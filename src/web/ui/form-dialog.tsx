import type { ReactNode } from "react";
import { Button, ButtonRow } from "./button.tsx";
import { Dialog, type DialogProps } from "./dialog.tsx";
import { Form } from "./field.tsx";
import { Notice } from "./notice.tsx";
import { Untrusted } from "./untrusted.tsx";

interface Props extends Pick<DialogProps, "title" | "summary" | "onClose"> {
  submitLabel: string;
  /** The action that `onSubmit` starts. Its error is shown in the form, which keeps what was typed. */
  action: { isPending: boolean; error: Error | null };
  onSubmit: () => void;
  children: ReactNode;
}

export function FormDialog({ submitLabel, action, onSubmit, children, ...dialog }: Props) {
  return (
    <Dialog {...dialog}>
      <Form onSubmit={onSubmit}>
        {children}
        {action.error && (
          <div role="alert">
            <Notice tone="danger" title={<Untrusted>{action.error.message}</Untrusted>} />
          </div>
        )}
        <ButtonRow className="justify-end pt-1">
          <Button onClick={dialog.onClose}>Cancel</Button>
          <Button type="submit" variant="primary" pending={action.isPending}>
            {submitLabel}
          </Button>
        </ButtonRow>
      </Form>
    </Dialog>
  );
}

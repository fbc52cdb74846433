import { type ReactNode, useState } from "react";
import { Button, type ButtonProps } from "./button.tsx";
import { Dialog } from "./dialog.tsx";

interface Question {
  title: string;
  /** What will happen, and whether it can be undone. */
  summary: ReactNode;
  confirmLabel: string;
  destructive?: boolean;
  details?: ReactNode;
}

interface Props extends Question {
  onConfirm: () => void;
  onClose: () => void;
}

export function ConfirmDialog({ title, summary, confirmLabel, destructive, details, onConfirm, onClose }: Props) {
  const confirm = () => {
    onClose();
    onConfirm();
  };
  const footer = (
    <>
      <Button onClick={onClose}>Cancel</Button>
      <Button variant={destructive ? "danger" : "primary"} onClick={confirm}>
        {confirmLabel}
      </Button>
    </>
  );
  return (
    <Dialog role="alertdialog" title={title} summary={summary} onClose={onClose} footer={footer}>
      {details && <div className="rounded-xl bg-sunken p-3">{details}</div>}
    </Dialog>
  );
}

/** A button that asks first. */
export function ConfirmButton({
  question,
  onConfirm,
  ...button
}: ButtonProps & { question: Question; onConfirm: () => void }) {
  const [asking, setAsking] = useState(false);
  return (
    <>
      <Button {...button} onClick={() => setAsking(true)} />
      {asking && <ConfirmDialog {...question} onConfirm={onConfirm} onClose={() => setAsking(false)} />}
    </>
  );
}

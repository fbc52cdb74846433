import { Menu } from "lucide-react";
import { useState } from "react";
import { Button } from "../../ui/button.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Navigation } from "./navigation.tsx";

export function MobileMenu() {
  const [open, setOpen] = useState(false);
  const close = () => setOpen(false);
  return (
    <>
      <Button variant="quiet" size="icon" icon={Menu} aria-label="All pages" onClick={() => setOpen(true)} />
      {open && (
        <Dialog title="All pages" summary="Everything in Cybernetic Defense." onClose={close}>
          <Navigation label="All pages" onNavigate={close} />
        </Dialog>
      )}
    </>
  );
}

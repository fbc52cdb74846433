import { X } from "lucide-react";
import { Toast as Radix } from "radix-ui";
import { createContext, type ReactNode, use, useCallback, useRef, useState } from "react";
import { buttonClasses } from "./button.tsx";
import { TONE_ICONS, type Tone } from "./tone.ts";
import { Untrusted } from "./untrusted.tsx";

const MAX_TOASTS = 3;
const DEFAULT_MS = 5000;
const SWIPE_PX = 50;

export interface Toast {
  title: string;
  text?: string;
  /** The server's own words. */
  reason?: string | null;
  tone?: Tone;
  durationMs?: number;
}

const ToastContext = createContext<((toast: Toast) => void) | null>(null);

function ToastCard({ title, text, reason, tone = "good", durationMs, onClose }: Toast & { onClose: () => void }) {
  const Icon = TONE_ICONS[tone];
  return (
    <Radix.Root
      duration={durationMs}
      onOpenChange={onClose}
      data-tone={tone}
      className="card pointer-events-auto flex items-start gap-2.5 rounded-xl border-tone/40 p-1 pl-3.5 shadow-float data-[swipe=move]:translate-x-(--radix-toast-swipe-move-x) motion-safe:animate-rise"
    >
      <Icon aria-hidden className="mt-2.5 size-5 text-tone" />
      <div className="stack flex-1 gap-0.5 py-2.5">
        <Radix.Title className="font-semibold">
          <Untrusted>{title}</Untrusted>
        </Radix.Title>
        {[...new Set([text, reason])].map(
          (line) =>
            line && (
              <Radix.Description key={line} className="line-clamp-5 text-muted">
                <Untrusted>{line}</Untrusted>
              </Radix.Description>
            ),
        )}
      </div>
      <Radix.Close aria-label="Dismiss notification" className={buttonClasses({ variant: "quiet", size: "icon" })}>
        <X aria-hidden className="size-4" />
      </Radix.Close>
    </Radix.Root>
  );
}

export function ToastProvider({ children }: { children: ReactNode }) {
  const [toasts, setToasts] = useState<(Toast & { id: number })[]>([]);
  const lastId = useRef(0);
  const show = useCallback((toast: Toast) => {
    const id = ++lastId.current;
    const differs = (other: Toast) => other.title !== toast.title || other.text !== toast.text;
    setToasts((shown) => [...shown.filter(differs), { ...toast, id }].slice(-MAX_TOASTS));
  }, []);

  return (
    <Radix.Provider duration={DEFAULT_MS} swipeThreshold={SWIPE_PX}>
      <ToastContext value={show}>{children}</ToastContext>
      {toasts.map(({ id, ...toast }) => (
        <ToastCard key={id} {...toast} onClose={() => setToasts((shown) => shown.filter((other) => other.id !== id))} />
      ))}
      <Radix.Viewport
        hotkey={["F8"]}
        className="stack pointer-events-none fixed right-3 bottom-20 z-50 w-[min(24rem,100vw-1.5rem)] gap-2 rounded-xl md:right-5 md:bottom-5"
      />
    </Radix.Provider>
  );
}

export function useToast(): (toast: Toast) => void {
  const show = use(ToastContext);
  if (!show) throw new Error("useToast needs a ToastProvider above it.");
  return show;
}

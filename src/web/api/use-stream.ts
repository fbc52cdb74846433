import { useQueryClient } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { STREAM_PATH, type StreamEvents } from "../../contract/stream.ts";
import { usePageVisible } from "../lib/use-page-visible.ts";
import { useToast } from "../ui/toast.tsx";
import { watchForEchoes } from "./notice-filter.ts";
import { createRefresher } from "./refresher.ts";

function listen<Name extends keyof StreamEvents>(
  source: EventSource,
  name: Name,
  handle: (data: StreamEvents[Name]) => void,
) {
  source.addEventListener(name, (event) => handle(JSON.parse(event.data)));
}

/** Keeps the screens fresh from the server's event stream, and tells whether that stream is open. */
export function useStream(enabled: boolean): boolean {
  const client = useQueryClient();
  const toast = useToast();
  const visible = usePageVisible();
  const [open, setOpen] = useState(false);

  useEffect(() => {
    // A browser allows six connections to one host, and hidden tabs would use them all up.
    if (!enabled || !visible) return;
    const refresh = createRefresher(client);
    const echoes = watchForEchoes(client);
    const source = new EventSource(STREAM_PATH);
    const settle = (isOpen: boolean) => {
      setOpen(isOpen);
      refresh("everything");
    };
    source.onopen = () => settle(true);
    source.onerror = () => settle(false);
    listen(source, "changed", ({ topics }) => refresh(topics));
    listen(source, "notice", ({ kind, title, text }) => {
      if (!echoes.isEcho(kind)) toast({ title, text, tone: kind === "threat" ? "danger" : "accent" });
    });
    return () => {
      source.close();
      echoes.stop();
      setOpen(false);
    };
  }, [client, toast, enabled, visible]);

  return open;
}

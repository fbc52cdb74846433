import { Unplug } from "lucide-react";
import { isUnreachable } from "../../api/api-error.ts";
import { Spinner } from "../../ui/spinner.tsx";
import { Untrusted } from "../../ui/untrusted.tsx";
import { MessagePage } from "./message-page.tsx";

export function StoppedPage({ error }: { error: Error }) {
  const stopped = isUnreachable(error);
  return (
    <main className="mx-auto grid min-h-dvh max-w-2xl content-center p-4">
      <div role="alert">
        <MessagePage title={stopped ? "Cybernetic Defense is stopped" : "Status unknown"} icon={Unplug} tone="danger">
          <p>
            {stopped ? (
              <>
                It does not answer, so assume that new files are not being checked. To start it, run{" "}
                <code>cyd start</code> in a terminal.
              </>
            ) : (
              <Untrusted>{error.message}</Untrusted>
            )}
          </p>
          <p className="mt-2 flex items-center gap-2 text-xs">
            <Spinner />
            This page comes back by itself.
          </p>
        </MessagePage>
      </div>
    </main>
  );
}

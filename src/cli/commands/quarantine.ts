import { resolve } from "node:path";
import { CydError, messageOf } from "../../core/errors.ts";
import { vaultView } from "../../server/routes/files.ts";
import { EXIT, type ExitCode, type Invocation, withSuite } from "../invocation.ts";
import { printEntry } from "./journal.ts";

export const list = (invocation: Invocation) =>
  withSuite(invocation, ({ malware }) => {
    let exit: ExitCode = EXIT.fine;
    const entries = malware.quarantine.vault
      .list((error) => {
        invocation.terminal.note(messageOf(error));
        exit = EXIT.trouble;
      })
      .map(vaultView);
    const lines = entries.map(
      ({ id, quarantinedAt, path, threats }) => `${id}  ${quarantinedAt}  ${path}  (${threats.join(", ")})`,
    );
    invocation.terminal.result(entries, entries.length > 0 ? lines : ["The vault is empty."]);
    return exit;
  });

export const restore = (invocation: Invocation, id: string, { to }: { to?: string }) =>
  withSuite(invocation, async ({ malware, core }) =>
    printEntry(invocation.terminal, core.journal, await malware.quarantine.restore(id, to && resolve(to))),
  );

export const remove = (invocation: Invocation, id: string, { yes }: { yes?: boolean }) =>
  withSuite(invocation, async ({ malware: { quarantine }, core }) => {
    const { terminal } = invocation;
    const question = `Delete ${quarantine.vault.get(id).file.path} from the vault? This cannot be undone.`;
    // A script cannot be asked, and has named the entry itself.
    if (!yes && terminal.isInteractive && !(await terminal.confirm(question)))
      throw new CydError("refused", "Nothing was deleted.");
    return printEntry(terminal, core.journal, await quarantine.delete(id));
  });

import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Environment } from "../../../platform/environment.ts";
import { FileSource } from "./file-source.ts";
import { hasJournal, journalSource } from "./journal-source.ts";
import type { LogSource } from "./log-source.ts";

const USUAL_LOGS = ["/var/log/auth.log", "/var/log/secure"];

const CLOSED_JOURNAL: LogSource = {
  follow: async (_signal, { onState }) =>
    onState({
      reason: "you are not allowed to read the systemd journal",
      remedy: "Run `sudo usermod -aG systemd-journal $USER`, then log out and in again.",
    }),
};

/** Only one, since they hold the same lines. The journal comes first: it proves which user wrote a line. */
export async function chooseSource({ variables, systemRoot }: Environment): Promise<LogSource> {
  if (variables.CYD_LOGIN_LOG) return new FileSource([resolve(variables.CYD_LOGIN_LOG)]);
  const files = USUAL_LOGS.map((path) => systemRoot + path);
  if (!hasJournal(systemRoot)) return new FileSource(files);
  return (await journalSource(systemRoot)) ?? (files.some(existsSync) ? new FileSource(files) : CLOSED_JOURNAL);
}

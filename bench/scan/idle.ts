import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, symlinkSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { familyOf, megabytesOf } from "../measure.ts";

/** Long enough for the scan workers to have ended. */
const SETTLE_SECONDS = 25;
const WATCH_SECONDS = 30;
const TICKS_PER_SECOND = 100;

/** User and system time, its ended children's included. */
function ticksOf(pid: number): number {
  const fields = readFileSync(`/proc/${pid}/stat`, "utf8")
    .replace(/^.*\) /s, "")
    .split(" ");
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0);
}

/** The server after a scan, watching files and sockets, and a page listening. */
export async function measureIdle(
  cyd: string,
  env: NodeJS.ProcessEnv,
): Promise<{ megabytes: number; percentOfCore: number }> {
  symlinkSync("/proc", `${env.CYD_SYSTEM_ROOT}/proc`);
  const server = spawn(process.execPath, [cyd, "start", "--port", "0", "--no-open", "--json"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  try {
    const { url, pid } = JSON.parse(String(await once(server.stdout, "data")));
    const page = await fetch(`${url}/api/stream`);
    await fetch(`${url}/api/scan/personal`, { method: "POST" });
    await sleep(SETTLE_SECONDS * 1000);
    const before = ticksOf(pid);
    await sleep(WATCH_SECONDS * 1000);
    const percentOfCore = ((ticksOf(pid) - before) / TICKS_PER_SECOND / WATCH_SECONDS) * 100;
    await page.body?.cancel();
    return { megabytes: familyOf(pid).reduce((sum, member) => sum + megabytesOf(member, "VmRSS"), 0), percentOfCore };
  } finally {
    server.kill();
    await once(server, "exit");
  }
}

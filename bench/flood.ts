import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROWS_PER_MINUTE } from "../src/protections/ports/port-log.ts";
import { SCANNERS_PER_HOUR } from "../src/protections/ports/scan-responder.ts";
import { dashboardTimes, flood, storedIn } from "../tests/support/flood.ts";
import { makeNamespaces } from "../tests/support/namespaces.ts";
import type { Benchmark } from "./benchmark.ts";
import { megabytesOf } from "./measure.ts";

/** Long enough for the kernel's sets to fill, expire and fill again. */
const PLAN = { sources: 50_000, seconds: 45, capSeconds: 120, capMegabytes: 1024 };
const MAX_GROWTH_MB = 64;
const MAX_ANSWER_MS = 250;

const p95 = (values: number[]) => values.toSorted((a, b) => a - b)[Math.floor(values.length * 0.95)] ?? Number.NaN;

const benchmark: Benchmark = async ({ cyd, scratch, report }) => {
  const [state, system] = [join(scratch, "state"), join(scratch, "system")];
  mkdirSync(system);
  symlinkSync("/proc", join(system, "proc"));
  const env = {
    ...{ PATH: process.env.PATH, HOME: scratch, CYD_HOME: state, CYD_SYSTEM_ROOT: system, CYD_SCHEDULE: "off" },
    ...{ CYD_CLAMD_SOCKET: "none", CYD_HELPER_SOCKET: join(scratch, "helper.sock") },
  };
  const { defender, gateway, startHelper, startServer, close } = await makeNamespaces();
  try {
    const helper = await startHelper([process.execPath, cyd], env);
    const server = await startServer([process.execPath, cyd], env);
    const quietMs: number[] = [];
    for (let round = 0; round < 25; round++) quietMs.push(...(await sleep(200).then(() => dashboardTimes(server))));
    await defender.run("nft", "list", "table", "inet", "cyd");
    const before = { server: megabytesOf(server.pid, "VmRSS"), helper: megabytesOf(helper.pid, "VmRSS") };
    const bytesBefore = storedIn(state).bytes;

    const { sent, peaks, answerMs } = await flood({ gateway, server, helper }, PLAN);
    const { eventRows, minutes, findings, journalEntries, bytes } = storedIn(state);
    report("Sent", `${sent.packets} packets from ${sent.sources} forged sources`, {
      text: `${PLAN.sources} sources`,
      met: sent.sources === PLAN.sources,
    });
    for (const name of ["server", "helper"] as const)
      report(`Memory of the ${name}`, `${before[name].toFixed(0)} MB before, at most ${peaks[name].toFixed(0)} MB`, {
        text: `grows by under ${MAX_GROWTH_MB} MB`,
        met: peaks[name] - before[name] < MAX_GROWTH_MB,
      });
    report("Database", `${eventRows} event rows in ${minutes} minutes, ${(bytes - bytesBefore) / 1024} KB more`, {
      text: `at most ${4 * ROWS_PER_MINUTE} rows a minute`,
      met: eventRows <= 4 * ROWS_PER_MINUTE * minutes,
    });
    report("Alerts", `${findings} findings, ${journalEntries} journal entries`, {
      text: `at least one, and at most ${SCANNERS_PER_HOUR + 1} each`,
      met: findings > 0 && Math.max(findings, journalEntries) <= SCANNERS_PER_HOUR + 1,
    });
    report("Dashboard, p95", `${p95(answerMs).toFixed(0)} ms in the flood, ${p95(quietMs).toFixed(0)} ms before it`, {
      text: `under ${MAX_ANSWER_MS} ms`,
      met: p95(answerMs) < MAX_ANSWER_MS,
    });
  } finally {
    await close();
  }
};

export default benchmark;

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensurePrograms } from "../scripts/system-packages.mjs";
import type { Benchmark } from "./benchmark.ts";
import { measure } from "./measure.ts";

const TIMES_AS_FAST = 5;
/** These look up names or versions on the network, which would time the network and not the audit. */
const LYNIS_PROFILE = ["skip-upgrade-test=yes", "skip-test=NETW-2704", "skip-test=PKGS-7392"];

/** Both audit this very computer, and change nothing on it. */
const checkupBenchmark: Benchmark = async ({ cyd, scratch, report }) => {
  ensurePrograms({ lynis: "lynis" });
  const env = {
    PATH: `${process.env.PATH}:/usr/sbin:/sbin`,
    HOME: process.env.HOME,
    CYD_HOME: join(scratch, "state"),
    CYD_CLAMD_SOCKET: "none",
    CYD_HELPER_SOCKET: join(scratch, "none"),
  };
  const ours = () => measure(process.execPath, [cyd, "checkup", "--json"], env);
  const [first, again] = [await ours(), await ours()];
  const profile = join(scratch, "offline.prf");
  writeFileSync(profile, `${LYNIS_PROFILE.join("\n")}\n`);
  const files = [
    "--profile",
    profile,
    "--logfile",
    join(scratch, "lynis.log"),
    "--report-file",
    join(scratch, "lynis.dat"),
  ];
  const peer = await measure("lynis", ["audit", "system", "--quick", "--no-colors", ...files], env);
  const tests = /Tests performed : (\d+)/.exec(peer.stdout)?.[1];
  if (!tests) throw new Error(`lynis did not finish its audit: ${peer.stdout.slice(-300)}`);
  const { checks, stages } = JSON.parse(first.stdout);
  report("lynis audit system --quick", `${peer.seconds.toFixed(1)} s for ${tests} tests`);
  report("Our check-up covers", `${checks.length} checks and ${stages.length} stages`);
  for (const [name, { seconds, megabytes }] of Object.entries({
    "cyd checkup, first run": first,
    "cyd checkup, again": again,
  })) {
    const ratio = peer.seconds / seconds;
    const target = { text: `at least ${TIMES_AS_FAST} times as fast`, met: ratio >= TIMES_AS_FAST };
    report(name, `${seconds.toFixed(1)} s and ${Math.round(megabytes)} MB, ${ratio.toFixed(1)} times as fast`, target);
  }
};

export default checkupBenchmark;

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { ensurePrograms } from "../scripts/system-packages.mjs";
import type { Benchmark } from "./benchmark.ts";
import { measure } from "./measure.ts";

const TIMES_AS_FAST = 5;
/** These would wait for the network, or refresh the package lists. */
const LYNIS_PROFILE = ["skip-upgrade-test=yes", "skip-test=NETW-2704", "skip-test=PKGS-7392"];

/** Both audit this very computer, with no network to reach or to wait for. */
const checkupBenchmark: Benchmark = async ({ cyd, scratch, report }) => {
  ensurePrograms({ lynis: "lynis" });
  const env = {
    PATH: `${process.env.PATH}:/usr/sbin:/sbin`,
    HOME: process.env.HOME,
    CYD_HOME: join(scratch, "state"),
    CYD_CLAMD_SOCKET: "none",
    CYD_HELPER_SOCKET: join(scratch, "none"),
  };
  const isolation = process.getuid?.() === 0 ? ["--net"] : ["--net", "--map-current-user"];
  const offline = (...command: string[]) => measure("unshare", [...isolation, ...command], env);
  const ours = () => offline(process.execPath, cyd, "checkup", "--json");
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
  const peer = await offline("lynis", "audit", "system", "--quick", "--no-colors", ...files);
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

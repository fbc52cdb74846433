// Stopping attackers, beside Debian's fail2ban. Both run in namespaces of their own and are timed by real packets.
import { appendFileSync, cpSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ensurePrograms } from "../scripts/system-packages.mjs";
import { ADDRESSES, makeNamespaces } from "../tests/support/namespaces.ts";
import type { Benchmark, BenchmarkContext } from "./benchmark.ts";
import { measure } from "./measure.ts";
import { timeUntilCut } from "./time-until-cut.ts";

const ROUNDS = 40;
const LOG_LINES = 200_000;
const addressesFrom = (first: number) => Array.from({ length: ROUNDS }, (_, index) => `198.51.100.${first + index}`);
const [GUESSERS, LISTED] = [addressesFrom(20), addressesFrom(100)];

type Network = Awaited<ReturnType<typeof makeNamespaces>>;

const percentile = (values: number[], share: number) =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;
const inWords = (times: number[]) =>
  `p95 ${percentile(times, 0.95).toFixed(0)} ms, median ${percentile(times, 0.5).toFixed(0)} ms`;

const logged = (text: string, at = Date.now()) => `${new Date(at).toISOString().replace("Z", "+00:00")} host ${text}\n`;
const guess = (address: string, port: number) =>
  `sshd[${port}]: Failed password for root from ${address} port ${port} ssh2`;

async function inNetwork<Result>(work: (network: Network) => Promise<Result>): Promise<Result> {
  const network = await makeNamespaces();
  try {
    await network.attacker.ip(...[...GUESSERS, ...LISTED].map((address) => `address add ${address}/24 dev eth0`));
    await Promise.all([network.defender.serve(22), network.attacker.serve(443)]);
    return await work(network);
  } finally {
    await network.close();
  }
}

/** Spreads the rounds evenly over a second, so that they cannot fall in step with a poller. */
const offbeat = (round: number) => sleep(100 + ((round * 618) % 1000));

async function timeBans({ attacker }: Network, log: string): Promise<number[]> {
  const times = [];
  for (const [round, from] of GUESSERS.entries()) {
    for (const port of [40_001, 40_002, 40_003, 40_004]) appendFileSync(log, logged(guess(from, port)));
    await offbeat(round);
    const trigger = { log, line: logged(guess(from, 40_005)) };
    times.push(await timeUntilCut(attacker, { to: ADDRESSES.defender[4], port: 22, from, trigger }));
  }
  return times;
}

function timeOurs({ cyd, scratch }: BenchmarkContext) {
  return inNetwork(async (network) => {
    const [log, list, root] = [join(scratch, "ours.log"), join(scratch, "list.txt"), join(scratch, "root")];
    writeFileSync(log, logged("sshd[1]: Server listening on :: port 22."));
    mkdirSync(root);
    symlinkSync("/proc", join(root, "proc"));
    const env = {
      ...{ PATH: process.env.PATH, HOME: scratch, CYD_HOME: join(scratch, "state"), CYD_SCHEDULE: "off" },
      ...{ CYD_SYSTEM_ROOT: root, CYD_LOGIN_LOG: log, CYD_HELPER_SOCKET: join(scratch, "helper.sock") },
    };
    await network.startHelper([process.execPath, cyd], env);
    const server = await network.startServer([process.execPath, cyd], env);
    await sleep(2000);
    const bans = await timeBans(network, log);

    // With the list in the firewall such a connection never opens, and there would be nothing to time.
    await server.call("POST /api/scan-settings", { blockListedAddresses: false });
    writeFileSync(list, LISTED.join("\n"));
    await measure(process.execPath, [cyd, "update", "--from", list], env);
    await sleep(2000);
    const connections = [];
    for (const [round, to] of LISTED.entries()) {
      await offbeat(round);
      connections.push(await timeUntilCut(network.defender, { to, port: 443 }));
    }
    return { bans, connections };
  });
}

function timeFail2ban({ scratch }: BenchmarkContext) {
  return inNetwork(async (network) => {
    const [log, config] = [join(scratch, "theirs.log"), join(scratch, "fail2ban")];
    writeFileSync(log, "");
    cpSync("/etc/fail2ban", config, { recursive: true });
    rmSync(join(config, "jail.d"), { recursive: true, force: true });
    // Its quickest way to follow a file, and the same threshold as ours.
    const jail = `[sshd]\nenabled = true\nbackend = pyinotify\nbanaction = nftables\nusedns = no\nignoreself = false\nmaxretry = 5\nlogpath = ${log}\n`;
    writeFileSync(join(config, "jail.local"), jail);
    const files = { logtarget: "log", socket: "sock", pidfile: "pid", dbfile: "db" };
    const places = Object.entries(files).map(([name, file]) => `${name} = ${join(config, file)}\n`);
    writeFileSync(join(config, "fail2ban.local"), `[Definition]\nallowipv6 = auto\n${places.join("")}`);
    network.defender.spawn(["fail2ban-server", "-f", "-c", config, "start"], {
      env: { PATH: `${process.env.PATH}:/usr/sbin` },
    });
    await sleep(5000);
    return timeBans(network, log);
  });
}

/** A log as an exposed server has it: each attempt makes several lines, among other programs' own. */
async function timeParsing({ cyd, scratch, report }: BenchmarkContext) {
  const log = join(scratch, "long.log");
  const attempts = Array.from({ length: LOG_LINES / 4 }, (_, index) => {
    const [address, port] = [`203.0.113.${index % 250}`, 1024 + index];
    return [
      `sshd[${port}]: pam_unix(sshd:auth): authentication failure; logname= uid=0 euid=0 tty=ssh ruser= rhost=${address}  user=root`,
      guess(address, port),
      `sshd[${port}]: Connection closed by authenticating user root ${address} port ${port} [preauth]`,
      `CRON[${port}]: pam_unix(cron:session): session closed for user root`,
    ].map((text) => logged(text, Date.now() - (LOG_LINES - index) * 1000));
  });
  writeFileSync(log, attempts.flat().join(""));
  const ours = await measure(process.execPath, [cyd, "logins", "check", log, "--json"], process.env);
  const theirs = await measure("fail2ban-regex", ["--usedns=no", log, "sshd"], process.env);
  const { failures } = JSON.parse(ours.stdout);
  if (failures !== attempts.length) throw new Error(`${failures} of ${attempts.length} failed logins were counted.`);
  if (!theirs.stdout.includes(`Lines: ${LOG_LINES} lines`))
    throw new Error("fail2ban-regex did not read the whole log.");
  const ratio = theirs.seconds / ours.seconds;
  const rate = ({ seconds }: { seconds: number }) => `${Math.round(LOG_LINES / seconds)} lines/s`;
  report("Reading a log", `${rate(ours)}; fail2ban-regex ${rate(theirs)}; ${ratio.toFixed(1)} times as fast`, {
    text: "at least 10 times",
    met: ratio >= 10,
  });
}

const benchmark: Benchmark = async (context) => {
  ensurePrograms({ "fail2ban-server": "fail2ban", nft: "nftables", ip: "iproute2", ping: "iputils-ping" });
  ensurePrograms({ "/usr/share/doc/python3-pyinotify": "python3-pyinotify" });
  await timeParsing(context);
  const { bans, connections } = await timeOurs(context);
  const theirs = await timeFail2ban(context);
  const ratio = percentile(bans, 0.95) / percentile(theirs, 0.95);
  context.report(
    "Failed login to packets dropped",
    `${inWords(bans)}; fail2ban ${inWords(theirs)}; ${ratio.toFixed(2)} of its p95`,
    {
      text: "p95 under 100 ms and at most a quarter of fail2ban's",
      met: percentile(bans, 0.95) < 100 && ratio <= 0.25,
    },
  );
  context.report("Connection to a listed address to packets dropped", inWords(connections), {
    text: "under 500 ms",
    met: percentile(connections, 0.95) < 500,
  });
};

export default benchmark;

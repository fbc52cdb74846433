import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { STEALTH_OPTIONS } from "../../src/core/vocabulary.ts";
import { ADDRESSES } from "../support/namespaces.ts";
import { makeNetwork } from "../support/network.ts";
import { blocks, filters, helperOf, STRANGER, stealth } from "./policies.ts";

const { defender: HERE, attacker: THEM, bystander: OTHER, gateway: GATEWAY } = ADDRESSES;
const FAMILIES = [4, 6];
const SILENCE = { timeout: 400 };
/** A lost packet, or a busy machine, must not pass for a drop. */
const TRIES_TO_PASS = 20;

const closed = [{ port: 80 }, { port: 8080 }];
const opened = closed.flatMap((rule) => STRANGER.map((remote) => ({ ...rule, remote, verdict: "pass" })));
const RANGES = ["198.51.100.0/25", "2001:db8:2::/64"];

const STATES = {
  "No rule": {},
  Blocked: { blocks: blocks(STRANGER) },
  "In a blocked range": { blocks: blocks(RANGES) },
  "Banned on evidence that can be forged": { blocks: blocks(STRANGER, { rank: "automatic", scope: "inbound" }) },
  "Blocked automatically, and on the allow list": { blocks: blocks(RANGES, { rank: "automatic" }), allowed: STRANGER },
  "Blocked by the owner, and on the allow list": { blocks: blocks(STRANGER), allowed: RANGES },
  "Blocked, and now the gateway or resolver": { blocks: blocks(RANGES), essential: STRANGER },
  "Blocked by force, though gateway or resolver": { blocks: blocks(STRANGER, { rank: "forced" }), essential: STRANGER },
  "On a list of hostile addresses": { feed: [STRANGER[0], RANGES[1], "203.0.113.128/25"] },
  "On such a list, and on the allow list": { feed: RANGES, allowed: STRANGER },
  "Ports 80 and 8080 closed by rules": { filters: filters(...closed) },
  "Those ports closed, but opened to the stranger": { filters: filters(...opened, ...closed) },
  "Outgoing port 80 closed by a rule": { filters: filters({ direction: "out", port: 80 }) },
  "Stealth, no ping replies alone": { stealth: stealth("no_ping") },
  "Stealth, all options": { stealth: stealth(...STEALTH_OPTIONS) },
  "Killswitch, deployed": { killswitch: [{ mode: "deploy", until: null }] },
  "Killswitch, emergency": { killswitch: [{ mode: "emergency", until: null }] },
  "Held by the kernel as a fast scanner": { holdScanners: true, scans: true },
};

function documentedRows() {
  const [table] = /^\| State +\| In .*?\n\n/ms.exec(readFileSync("docs/security.md", "utf8"));
  const [[, ...columns], , ...rows] = table
    .trim()
    .split("\n")
    .map((line) =>
      line
        .slice(1, -1)
        .split("|")
        .map((cell) => cell.trim()),
    );
  return rows.map(([state, ...cells]) => ({ state, cells: columns.map((column, index) => [column, cells[index]]) }));
}

/** For each column, the packets that are tried. */
function probesFor({ defender, attacker, gateway }, v, open) {
  const lease = v === 4 ? [GATEWAY[4], 67, 68] : ["fe80::1%eth0", 547, 546];
  const both = (host, address) => [false, true].map((udp) => () => host.reaches(address, 80, { udp, ...SILENCE }));
  async function findsNeighbour() {
    await gateway.ip(`neighbour flush to ${HERE[v]}`);
    await gateway.reaches(HERE[v], 80, SILENCE);
    return (await gateway.run("ip", `-${v}`, "neighbour", "show", HERE[v])).stdout.includes("lladdr");
  }
  return {
    In: both(attacker, HERE[v]),
    Out: both(defender, THEM[v]),
    Open: [() => open.echoes(SILENCE)],
    Ping: [() => attacker.pings(HERE[v], SILENCE)],
    Forwarded: [() => attacker.reaches(HERE[v], 8080, SILENCE)],
    Others: [() => attacker.reaches(HERE[v], 80, { from: OTHER[v], ...SILENCE })],
    Loopback: [() => defender.reaches(v === 4 ? "127.0.0.1" : "::1", 80, SILENCE)],
    DHCP: [() => defender.reaches(lease[0], lease[1], { udp: true, fromPort: lease[2], ...SILENCE })],
    Neighbours: [findsNeighbour],
  };
}

async function outcomeOf(probe, expected) {
  for (let tries = expected === "pass" ? TRIES_TO_PASS : 1; tries > 0; tries--) if (await probe()) return "pass";
  return "drop";
}

test("every cell of the table in docs/security.md holds for real packets, over IPv4 and IPv6", async () => {
  const network = await makeNetwork();
  const { defender, attacker, gateway } = network;
  const helper = helperOf(network);
  await gateway.ip("address add fe80::1/64 dev inside");
  await Promise.all([
    network.startHelper(),
    network.addContainer(8080),
    defender.serve(80),
    attacker.serve(80),
    gateway.serve(67, 547),
  ]);
  const rows = documentedRows();
  expect(rows.map(({ state }) => state)).toEqual(Object.keys(STATES));

  for (const { state, cells } of rows) {
    const { feed, scans, ...policy } = STATES[state];
    await helper.apply({});
    await helper.client.ask({ type: "feed-clear" });
    const open = await Promise.all(FAMILIES.map((v) => attacker.connect(HERE[v], 80)));
    await helper.apply(policy);
    if (feed) await helper.loadFeed(feed);
    const ports = Array.from({ length: 20 }, (_, index) => 1000 + index);
    if (scans) await Promise.all(FAMILIES.map((v) => attacker.knock(HERE[v], ports)));

    const tried = FAMILIES.flatMap((v, index) =>
      cells.flatMap(([column, expected]) =>
        probesFor(network, v, open[index])[column].map(async (probe) => {
          const outcome = await outcomeOf(probe, expected);
          return outcome === expected ? [] : [`${column} over IPv${v}: ${outcome}`];
        }),
      ),
    );
    expect.soft((await Promise.all(tried)).flat(), state).toEqual([]);
  }
}, 240_000);

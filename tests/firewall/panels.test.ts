import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PATIENT } from "../support/host.ts";
import { makeMachine } from "../support/machine.ts";
import { ADDRESSES } from "../support/namespaces.ts";
import { makeNetwork } from "../support/network.ts";

const { defender: HERE, attacker: THEM, gateway: GATEWAY } = ADDRESSES;

async function running() {
  const network = await makeNetwork();
  mkdirSync(network.machine.env.CYD_SYSTEM_ROOT, { recursive: true });
  symlinkSync("/proc", join(network.machine.env.CYD_SYSTEM_ROOT, "proc"));
  const [both] = await Promise.all([network.startBoth(), network.defender.serve(80), network.attacker.serve(80)]);
  return { ...network, ...both };
}

test("without the helper nothing is claimed, and each answer says how to turn it on", async () => {
  const machine = makeMachine();
  const server = await machine.start();
  const remedy = expect.stringContaining("sudo cyd helper install");
  expect(await server.get("/api/firewall")).toMatchObject({ state: "unavailable", remedy, droppedPackets: null });
  expect(await server.get("/api/killswitch/status")).toMatchObject({ isActive: null, unavailable: remedy });
  expect(await server.get("/api/stealth")).toMatchObject({ invisibilityLevel: null, unavailable: remedy });
  expect(await server.call("POST /api/killswitch/deploy")).toMatchObject({ status: 503, body: { message: remedy } });
  expect(await machine.run("block", "203.0.113.9")).toMatchObject({ exitCode: 2, stderr: remedy });
  expect((await machine.run("block", "203.0.113.9", "--for", "soon")).stderr).toContain('not "soon"');
  for (const ipAddress of ["example.org", "203.0.113.010", "203.0.113.9; flush ruleset", ""])
    expect((await server.call("POST /api/blocked-ips", { ipAddress })).status, ipAddress).toBe(400);
  expect(await server.get("/api/journal")).toEqual([]);
});

test("blocks made at once by commands and the server all hold, and are listed with the kernel's count", async () => {
  const { defender, attacker, machine, server, helper } = await running();
  const addresses = Array.from({ length: 12 }, (_, index) => `203.0.113.${100 + index}`);
  await Promise.all([
    ...addresses.slice(0, 3).map((address) => machine.run("block", address, "--for", "1h")),
    ...[...addresses.slice(3), THEM[4], THEM[4]].map((ipAddress) =>
      server.call("POST /api/blocked-ips", { ipAddress }),
    ),
  ]);
  const { stdout } = await defender.run("nft", "list set inet cyd owner_all_v4_32");
  expect([addresses.filter((address) => !stdout.includes(address)), stdout.match(/timeout 1h/g).length]).toEqual([
    [],
    3,
  ]);
  await attacker.pings(HERE[4]);
  await expect.poll(() => server.get("/api/blocked-ips")).toHaveLength(13);
  const listed = async () => (await server.get("/api/blocked-ips")).find(({ ipAddress }) => ipAddress === THEM[4]);
  expect(await listed()).toMatchObject({ isActive: true, autoBlocked: false, attemptCount: 1, confidence: null });
  await helper.stop();
  expect(await listed()).toMatchObject({ isActive: null, attemptCount: null });
});

test('"Something stopped working" names the rule for a program, an address and a port', async () => {
  const { defender, attacker, machine, server } = await running();
  const explain = (what) => server.get(`/api/firewall/explain?what=${encodeURIComponent(what)}`);
  const { body: block } = await server.call("POST /api/blocked-ips", { ipAddress: "198.51.100.0/25", reason: "Noisy" });
  await server.call("PUT /api/stealth", { enabled: true });
  defender.spawn([process.execPath, "-e", `process.title = "my, app"; net.connect(80, "${THEM[4]}")`]);
  await attacker.reaches(HERE[6], 80);

  const blocked = {
    rule: "Block address: 198.51.100.0/25 (Noisy)",
    remedy: { undo: block.id },
    lastAt: expect.any(String),
  };
  await expect.poll(() => explain("My, App")).toMatchObject({ kind: "program", culprits: [blocked] });
  expect(await explain(`${THEM[4]}:80`)).toMatchObject({ kind: "address", culprits: [blocked] });
  expect((await explain("80")).culprits.map(({ remedy }) => remedy)).toContainEqual({ turnOff: "no_inbound" });
  expect(await explain("203.0.113.9")).toMatchObject({ culprits: [], unchecked: null });
  expect((await explain("nothing-of-this-name")).unchecked).toContain("No program of that name");
  expect((await explain("99999")).code).toBe("bad_input");
  expect(await machine.run("firewall", "why", THEM[4])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining(`cyd undo ${block.id}`),
  });
});

test("stealth comes on by itself on a public network, stays on an unknown one, and goes off at home", async () => {
  const { defender, attacker, gateway, server } = await running();
  const status = () => server.get("/api/stealth");
  async function join(router) {
    await gateway.ip(`link set inside address ${router}`);
    await defender.ip("neighbour flush all");
    await defender.pings(GATEWAY[4], PATIENT);
    return (await status()).networks.find(({ isCurrent }) => isCurrent);
  }
  const [HOME, CAFE, UNKNOWN] = ["00:00:5e:00:53:01", "00:00:5e:00:53:02", "00:00:5e:00:53:03"];
  const label = async (router, trust) =>
    (await server.call(`PUT /api/stealth/networks/${(await join(router)).id}`, { trust })).body;
  expect(await label(CAFE, "public")).toMatchObject({ isActive: true, invisibilityLevel: 100 });
  expect(await label(HOME, "home")).toMatchObject({ isActive: false, invisibilityLevel: 0 });

  await join(CAFE);
  await expect.poll(status).toMatchObject({ isActive: true, invisibilityLevel: 100 });
  expect(await label(UNKNOWN, null)).toMatchObject({ isActive: true });
  expect(await attacker.reaches(HERE[4], 80)).toBe(false);
  expect((await status()).blockedAttempts).toBeGreaterThan(0);
  await join(HOME);
  await expect.poll(() => attacker.reaches(HERE[4], 80)).toBe(true);
});

test("the killswitch lists what it cuts, and one reset ends both of its modes", async () => {
  const { defender, server } = await running();
  await defender.connect(THEM[4], 80);
  const status = () => server.get("/api/killswitch/status");
  expect((await server.call("POST /api/killswitch/deploy")).body.operation).toMatchObject({
    successfulShutdowns: 1,
    targetCount: 1,
  });
  await defender.run("ip", "link", "add", "late0", "type", "veth", "peer", "name", 'odd"name');
  expect((await server.call("POST /api/killswitch/emergency")).body.operation).toMatchObject({
    successfulShutdowns: 2,
    targetCount: 3,
  });
  const active = await status();
  expect(active).toMatchObject({
    isActive: true,
    operationalMode: "emergency",
    recentOperations: [{ targetCount: 3 }, { successRate: 100 }],
  });
  await expect
    .poll(async () => (await status()).targets)
    .toContainEqual(expect.objectContaining({ address: `${THEM[4]} port 80`, isCut: true }));
  await server.call("POST /api/killswitch/reset");
  expect(await status()).toMatchObject({ isActive: false, systemStatus: "ready" });
  expect(await defender.reaches(THEM[4], 80, PATIENT)).toBe(true);
  expect((await server.call("POST /api/killswitch/reset")).body.effect).toContain("off already");
});

import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { PATIENT } from "../support/host.ts";
import { ADDRESSES } from "../support/namespaces.ts";
import { makeNetwork } from "../support/network.ts";

const { defender: HERE, attacker: REMOTE, bystander: OTHER, gateway: GATEWAY, neighbour: NEIGHBOUR } = ADDRESSES;

/** What sshd leaves once someone has logged in: the connection, and a process that is told of it. */
async function logIn({ defender, attacker }, v) {
  const session = await attacker.connect(HERE[v], 22);
  const SSH_CONNECTION = `${REMOTE[v]} ${session.localPort} ${HERE[v]} 22`;
  const shell = defender.spawn(["sh", "-c", "echo; exec sleep 300"], {
    env: { PATH: process.env.PATH, SSH_CONNECTION },
  });
  await new Promise((resolve) => shell.stdout.once("data", resolve));
  return session;
}

test("what the owner cannot do without is refused with the reason, and blocked only by force", async () => {
  const network = await makeNetwork();
  const { defender, attacker, gateway, machine } = network;
  mkdirSync(join(machine.env.CYD_SYSTEM_ROOT, "etc"), { recursive: true });
  writeFileSync(
    join(machine.env.CYD_SYSTEM_ROOT, "etc/resolv.conf"),
    "\ufeffnameserver 203.0.113.53\r\n#nameserver 203.0.113.54\r\n",
  );
  const [{ server }] = await Promise.all([network.startBoth(), defender.serve(22)]);
  const block = (ipAddress, force) => server.call("POST /api/blocked-ips", { ipAddress, force });
  await attacker.connect(HERE[4], 22);
  await logIn(network, 6);

  for (const [address, reason] of [
    ["127.0.0.53", "loopback"],
    ["::1", "loopback"],
    ["0.0.0.0/0", "loopback"],
    [HERE[4], "own address"],
    [`::ffff:${HERE[4]}`, "own address"],
    [GATEWAY[4], "gateway"],
    [GATEWAY[6], "gateway"],
    ["203.0.113.0/24", "203.0.113.53 is this computer's resolver"],
    ["2001:db8:2::/64", `${REMOTE[6]} is where you are connected from, through SSH`],
  ]) {
    expect(await block(address), address).toMatchObject({
      status: 409,
      body: { message: expect.stringContaining(reason) },
    });
  }
  expect(await server.get("/api/journal")).toEqual([]);
  // Being connected to the SSH port is not being logged in, and a comment names no resolver.
  for (const address of [REMOTE[4], "203.0.113.54"]) expect((await block(address)).status).toBe(200);

  expect((await block(GATEWAY[4], true)).body.receipt).toContain("unless it is confirmed");
  expect(await gateway.reaches(HERE[4], 22)).toBe(false);
});

test("a change that cuts a remote owner off ends after a minute, unless it is confirmed", async () => {
  const network = await makeNetwork();
  const { defender, machine } = network;
  await Promise.all([network.startHelper(), defender.serve(22)]);
  const session = await logIn(network, 4);
  const timeLimits = async () =>
    (await defender.run("nft", "list table inet cyd_killswitch")).stdout.includes("meta time <");

  const { output } = await machine.json("killswitch", "on");
  expect(output.receipt).toContain(`It cuts your connection from ${REMOTE[4]} through SSH`);
  expect(Date.parse(output.expiresAt) - Date.parse(output.createdAt)).toBeGreaterThanOrEqual(60_000);
  expect(Date.parse(output.expiresAt) - Date.parse(output.finishedAt)).toBeLessThanOrEqual(60_000);
  expect([await session.echoes(), await timeLimits()]).toEqual([false, true]);

  expect((await machine.json("firewall", "confirm")).output).toEqual({ confirmed: 1 });
  expect([await session.echoes(), await timeLimits()]).toEqual([false, false]);
  await machine.run("killswitch", "off");
  expect((await machine.json("block", OTHER[4])).output.expiresAt).toBeNull();
});

test("a reset lifts everything with no server and no helper, and neither puts it back", async () => {
  const { defender, attacker, machine, startHelper, startBoth, tables } = await makeNetwork();
  const [helper] = await Promise.all([startHelper(), defender.serve(80)]);
  await machine.run("block", REMOTE[4]);
  await machine.run("killswitch", "on", "--emergency");
  await helper.stop();
  expect((await machine.run("helper", "reset")).exitCode).toBe(0);
  expect(await tables()).toBe("\n");

  const { server } = await startBoth();
  expect(await attacker.reaches(HERE[4], 80, PATIENT)).toBe(true);
  expect(await server.get("/api/firewall")).toMatchObject({ state: "degraded", paused: true, blocks: 0 });
  expect((await server.call("POST /api/firewall/resume")).body).toMatchObject({ state: "on", blocks: 0 });

  await server.call("POST /api/blocked-ips", { ipAddress: REMOTE[4] });
  await server.stop();
  await machine.run("helper", "reset");
  expect(await attacker.reaches(HERE[4], 80, PATIENT)).toBe(true);
  // The journal still lists the block that the reset lifted, which must not pass for this one.
  await machine.run("block", REMOTE[4]);
  expect(await attacker.reaches(HERE[4], 80)).toBe(false);
});

test("a subnet block spares the gateway and the way out, and is refused without that exception", async () => {
  const { defender, attacker, gateway, startBoth } = await makeNetwork();
  const [{ server }] = await Promise.all([startBoth(), defender.serve(80), attacker.serve(80)]);
  const block = (body) => server.call("POST /api/subnet-blocking", body);
  expect((await server.get("/api/firewall")).subnet).toEqual({
    range: "192.0.2.0/24",
    gateway: GATEWAY[4],
    exceptions: [GATEWAY[4]],
  });
  expect((await block({ subnet: "192.0.2" })).status).toBe(409);
  expect((await block({ subnet: "192.0.2", exception: OTHER[4] })).body.message).toContain("is not inside");
  const { body } = await block({ subnet: " 192.0.2 ", exception: GATEWAY[4], reason: "Guests" });
  expect(body.blockedCount).toBe(252);
  await block({ subnet: "2001:db8:1::/64", exception: GATEWAY[6] });
  for (const v of [4, 6]) {
    expect(await gateway.reaches(HERE[v], 80, { from: NEIGHBOUR[v] })).toBe(false);
    expect([await gateway.reaches(HERE[v], 80, PATIENT), await defender.reaches(REMOTE[v], 80, PATIENT)]).toEqual([
      true,
      true,
    ]);
  }
  expect((await server.call("POST /api/blocked-ips/unblock", { ipAddress: NEIGHBOUR[4] })).body.message).toContain(
    "as part of 192.0.2.0/24",
  );
  await server.call(`POST /api/journal/${body.id}/undo`);
  expect(await gateway.reaches(HERE[4], 80, { from: NEIGHBOUR[4], ...PATIENT })).toBe(true);
});

import { expect, test } from "vitest";
import { PATIENT } from "../support/host.ts";
import { ADDRESSES } from "../support/namespaces.ts";
import { makeWatchedNetwork, TRANSMISSIONS } from "./support.ts";

const { attacker: ATTACKER, bystander: BYSTANDER, gateway: GATEWAY } = ADDRESSES;

const adding = (server) => (action, pattern) =>
  server.call(`POST ${TRANSMISSIONS}/rules`, { name: "Mine", action, pattern });
const eventsOf = (server) => () => server.get(`${TRANSMISSIONS}/events`);

test("shows each program's connections with their bytes, and stores only those that a rule names", async () => {
  const { defender, attacker, startServer, writeSystem } = await makeWatchedNetwork();
  await attacker.serve(9090, 9091);
  writeSystem("sys/class/net/eth0/uevent", "DEVTYPE=wlan\n");
  const server = await startServer();
  const plain = await defender.connect(ATTACKER[4], 9090);
  await defender.connect(ATTACKER[6], 9091);
  await plain.echoes(PATIENT);
  await expect
    .poll(async () => (await server.get(`${TRANSMISSIONS}/connections`)).programs)
    .toMatchObject([{ path: process.execPath, user: "root", bytesSent: 5, bytesReceived: 5, connectionCount: 2 }]);
  await expect.poll(eventsOf(server)).toHaveLength(2);
  expect(await server.get(`${TRANSMISSIONS}/stats`)).toMatchObject({
    totalTransmissions: 2,
    activeSessions: 2,
    threatLevel: null,
  });
  const activity = await server.get("/api/network-activity");
  expect(activity).toMatchObject({
    connectionType: "wifi",
    scannedConnections: 2,
    blockedAttempts: null,
    isSecure: null,
  });
  expect(activity.dataUsed).toBeGreaterThan(10);

  await adding(server)("monitor", "Port: 9091");
  await expect
    .poll(() => server.get(`${TRANSMISSIONS}/stats`))
    .toMatchObject({ monitoredTransmissions: 1, threatLevel: "medium" });
  expect((await adding(server)("quarantine", "program:curl")).status).toBe(503);
  await server.stop();
  await defender.run("ss", "--kill", "--tcp", "state", "established", "not", "dst", "127.0.0.1");
  expect(await eventsOf(await startServer())()).toMatchObject([
    { action: "monitor", verdict: "not_checked", destination: `[${ATTACKER[6]}]:9091`, protocol: "TCP", country: null },
  ]);
});

test("a block rule lets no packet out to its range or port, and the attempt is listed", async () => {
  const { defender, attacker, startBoth } = await makeWatchedNetwork();
  await attacker.serve(9090, 9091);
  const { server } = await startBoth();
  const add = adding(server);
  const open = await defender.connect(ATTACKER[4], 9090);
  const byRange = await add("block", "198.51.100.0/25");
  await add("block", "port:9091");
  const blocked = [
    open.echoes(),
    defender.reaches(ATTACKER[4], 9090, { udp: true }),
    defender.reaches(ATTACKER[6], 9091),
  ];
  expect(await Promise.all(blocked)).toEqual([false, false, false]);
  expect(await defender.reaches(BYSTANDER[4], 9090, PATIENT)).toBe(true);
  await expect.poll(eventsOf(server)).toContainEqual(
    expect.objectContaining({
      action: "block",
      destination: `[${ATTACKER[6]}]:9091`,
      reason: 'Your rule "Mine" matched.',
    }),
  );
  expect((await server.get(`${TRANSMISSIONS}/stats`)).blockedTransmissions).toBeGreaterThan(0);

  expect(await add("block", GATEWAY[4])).toMatchObject({
    status: 409,
    body: { message: expect.stringContaining("gateway") },
  });
  expect(await add("block", "program:curl")).toMatchObject({
    status: 400,
    body: { message: expect.stringContaining("quarantine") },
  });
  await server.call(`DELETE ${TRANSMISSIONS}/rules/${byRange.body.id}`);
  expect(await defender.reaches(ATTACKER[4], 9090, PATIENT)).toBe(true);
});

test("a quarantine rule cuts off where its program connects, spares the gateway, and lets go when removed", async () => {
  const { defender, attacker, gateway, startBoth } = await makeWatchedNetwork();
  await Promise.all([attacker.serve(9090), gateway.serve(53)]);
  const { server } = await startBoth();
  const [early, toGateway] = await Promise.all([defender.connect(ATTACKER[4], 9090), defender.connect(GATEWAY[4], 53)]);
  const rule = await adding(server)("quarantine", `program:${process.execPath}`);
  const holds = async () => (await server.get(`${TRANSMISSIONS}/rules`))[0].holds;
  await expect
    .poll(holds)
    .toMatchObject([{ what: `Connections to ${ATTACKER[4]} on port 9090`, until: expect.any(String) }]);
  const late = await defender.connect(ATTACKER[6], 9090);
  await expect.poll(holds).toHaveLength(2);
  expect(await Promise.all([early.echoes(), late.echoes(), toGateway.echoes(PATIENT)])).toEqual([false, false, true]);
  expect(await eventsOf(server)()).toContainEqual(
    expect.objectContaining({ action: "monitor", reason: expect.stringMatching(/not cut off.*gateway/) }),
  );
  expect((await server.get(`${TRANSMISSIONS}/stats`)).quarantinedTransmissions).toBe(2);

  await server.call(`DELETE ${TRANSMISSIONS}/rules/${rule.body.id}`);
  for (const family of [4, 6]) expect(await defender.reaches(ATTACKER[family], 9090, PATIENT)).toBe(true);
});

test("a connection to a listed address is a threat, and the network is secure only while there is none", async () => {
  const { defender, attacker, machine, startServer } = await makeWatchedNetwork();
  await attacker.serve(9090);
  await machine.run("update", "--from", machine.write("hostile.txt", `${ATTACKER[4]}\n`));
  const server = await startServer();
  const judged = async () =>
    (await eventsOf(server)()).map(({ remoteAddress, verdict, threat }) => [remoteAddress, verdict, threat]);
  await defender.connect(BYSTANDER[4], 9090);
  await expect.poll(judged).toEqual([[BYSTANDER[4], "not_listed", false]]);
  expect((await server.get("/api/network-activity")).isSecure).toBe(true);
  await defender.connect(ATTACKER[4], 9090);
  await expect.poll(judged).toContainEqual([ATTACKER[4], "listed", true]);
  expect((await server.get(`${TRANSMISSIONS}/stats`)).threatLevel).toBe("high");
  expect((await server.get("/api/network-activity")).isSecure).toBe(false);
});

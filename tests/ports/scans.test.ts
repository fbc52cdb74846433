import { appendFileSync } from "node:fs";
import { expect, test } from "vitest";
import { HOUR } from "../../src/core/units.ts";
import { guesses } from "../../src/protections/attackers/logins/logins.fixture.ts";
import { PATIENT } from "../support/host.ts";
import { loginsWatched, withLoginLog } from "../support/login-log.ts";
import { makeMachine } from "../support/machine.ts";
import { ADDRESSES } from "../support/namespaces.ts";
import { alertsOn, makeWatchedNetwork, PORTS, range } from "./support.ts";

const { defender: DEFENDER, attacker: ATTACKER, gateway: GATEWAY } = ADDRESSES;

const bansOf = async (server) =>
  (await server.get("/api/journal")).filter(({ origin, status }) => origin === "port-scans" && status === "completed");

const scanEvents = async (server) =>
  (await server.get(`${PORTS}/events`)).filter(({ attackType }) => attackType.endsWith("scan"));

test.each([4, 6])(
  "a fast scan over IPv%i earns a ban that expires and stops only new inbound connections",
  async (family) => {
    const { defender, attacker, startBoth } = await makeWatchedNetwork();
    await Promise.all([defender.serve(8080), attacker.serve(9090)]);
    const { server } = await startBoth();
    const open = await attacker.connect(DEFENDER[family], 8080);
    await attacker.knock(DEFENDER[family], range(2000, 40));

    await expect.poll(() => bansOf(server)).toHaveLength(1);
    const [ban] = await bansOf(server);
    expect(ban.subject).toContain(family === 4 ? ATTACKER[4] : "2001:db8:2::/64");
    expect(Date.parse(ban.expiresAt) - Date.parse(ban.createdAt)).toBeLessThanOrEqual(HOUR);
    expect(await attacker.reaches(DEFENDER[family], 8080)).toBe(false);
    expect(await open.echoes(PATIENT)).toBe(true);
    expect(await defender.reaches(ATTACKER[family], 9090, PATIENT)).toBe(true);
    await expect
      .poll(() => scanEvents(server))
      .toMatchObject([{ attackType: "port_scan", sourceIP: ATTACKER[family], blocked: true, port: 2000 }]);
    expect((await server.get(`${PORTS}/statistics`)).suspiciousIPs).toMatchObject([
      { ip: ATTACKER[family], blocked: true },
    ]);

    await server.call(`POST /api/journal/${ban.id}/undo`);
    expect(await attacker.reaches(DEFENDER[family], 8080, PATIENT)).toBe(true);
  },
);

test("a scan too slow for the kernel's own limit is banned as well", async () => {
  const { attacker, startBoth } = await makeWatchedNetwork();
  const { server } = await startBoth();
  const knocksSeen = async () => (await server.get(`${PORTS}/statistics`)).portActivity.length;
  await attacker.knock(DEFENDER[4], range(2000, 9));
  await expect.poll(knocksSeen).toBe(9);
  expect(await scanEvents(server)).toEqual([]);
  // The kernel allows ten at once and then one in six seconds.
  await attacker.knock(DEFENDER[4], range(3000, 6), { gapMs: 6100 });
  await expect
    .poll(() => scanEvents(server))
    .toMatchObject([{ attackType: "slow_port_scan", blocked: true, connectionAttempts: 15 }]);
  expect(await bansOf(server)).toHaveLength(1);
});

test("the gateway is reported but never banned, and nobody is while automatic remediation is off", async () => {
  const { defender, attacker, gateway, startBoth } = await makeWatchedNetwork();
  await defender.serve(8080);
  const { server } = await startBoth();
  await gateway.knock(DEFENDER[4], range(2000, 30));
  await expect
    .poll(() => alertsOn(server, GATEWAY[4]))
    .toMatchObject([{ description: expect.stringMatching(/not blocked.*gateway/) }]);
  expect(await gateway.reaches(DEFENDER[4], 8080, PATIENT)).toBe(true);

  expect((await server.call("POST /api/scan-settings", { autoRemediation: false })).status).toBe(200);
  await attacker.knock(DEFENDER[4], range(2000, 30));
  await expect.poll(() => alertsOn(server, ATTACKER[4])).toHaveLength(1);
  expect(await bansOf(server)).toEqual([]);
});

test("password guessing is an event, a slip of the owner's is not, and neither is called blocked with no helper", async () => {
  const machine = makeMachine();
  const log = withLoginLog(machine);
  const server = await machine.start();
  await loginsWatched(server);
  appendFileSync(log, guesses("192.0.2.50", 1) + guesses(ATTACKER[4], 5));
  await expect
    .poll(() => server.get(`${PORTS}/events`))
    .toMatchObject([{ attackType: "brute_force", sourceIP: ATTACKER[4], connectionAttempts: 5, blocked: false }]);
  expect((await server.get(`${PORTS}/status`)).metrics).toMatchObject({
    eventsLastHour: 1,
    highSeverityEvents: 1,
    blockedEventsLastHour: 0,
  });
  expect((await server.get(`${PORTS}/statistics`)).suspiciousIPs).toMatchObject([
    { ip: ATTACKER[4], attempts: 5, blocked: false },
  ]);
});

import { expect, test } from "vitest";
import { ROWS_PER_MINUTE } from "../../src/protections/ports/port-log.ts";
import { SCANNERS_PER_HOUR } from "../../src/protections/ports/scan-responder.ts";
import { flood, storedIn } from "../support/flood.ts";
import { PATIENT } from "../support/host.ts";
import { ADDRESSES } from "../support/namespaces.ts";
import { alertsOn, makeWatchedNetwork, PORTS } from "./support.ts";

test("a flood from forged sources leaves rows, alerts and bans bounded, and others still get in", async () => {
  const { defender, attacker, gateway, machine, startBoth } = await makeWatchedNetwork();
  await defender.serve(80);
  const { server, helper } = await startBoth();
  const plan = { sources: 3000, seconds: 12, capSeconds: 45, capMegabytes: 1024 };
  expect((await flood({ gateway, server, helper }, plan)).sent.sources).toBe(plan.sources);

  await expect.poll(() => alertsOn(server, "very many addresses")).toHaveLength(1);
  const { eventRows, minutes, findings, journalEntries } = storedIn(machine.state);
  expect([findings, journalEntries]).toEqual([SCANNERS_PER_HOUR + 1, SCANNERS_PER_HOUR]);
  expect(eventRows).toBeLessThanOrEqual(4 * ROWS_PER_MINUTE * minutes);
  expect((await server.get(`${PORTS}/statistics`)).suspiciousIPs).toHaveLength(10);
  expect(await attacker.reaches(ADDRESSES.defender[6], 80, PATIENT)).toBe(true);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../tests/support/machine.ts";
import { openSocketPulse } from "./socket-pulse.ts";

test("changes when one connection takes another's place, but not with traffic, and needs no IPv6", () => {
  const net = scratchFolder();
  const count = (opened, segments) =>
    writeFileSync(join(net, "snmp"), `Tcp: RtoAlgorithm RtoMin\nTcp: 1 200 120000 -1 ${opened} 7 0 0 3 ${segments}\n`);
  writeFileSync(join(net, "sockstat"), "TCP: inuse 3 orphan 0\nUDP: inuse 1 mem 0\n");
  count(10, 500);
  const pulse = openSocketPulse(net);
  const first = pulse();
  count(10, 900);
  expect(pulse()).toBe(first);
  count(11, 900);
  expect(pulse()).not.toBe(first);
});

import { expect, test } from "vitest";
import { HOUR, MINUTE } from "../core/units.ts";
import { ScanTracker } from "./scan-tracker.ts";

const knock = (address, port) => ({ address, protocol: "tcp", port });

function scanEvery(intervalMs, between = () => []) {
  const tracker = new ScanTracker();
  return Array.from({ length: 15 }, (_, n) => {
    const probes = [knock("192.0.2.7", 1000 + n), ...between(n)];
    return tracker.scansAmong(probes, new Set(), n * intervalMs);
  }).flat();
}

test("fifteen closed ports within six hours are a scan, and over a longer time they are not", () => {
  expect(scanEvery(20 * MINUTE)).toMatchObject([{ address: "192.0.2.7", pace: "slow" }]);
  expect(scanEvery(HOUR)).toEqual([]);
});

test("a flood from 50,000 forged sources is no scan, and does not hide a slow one", () => {
  const flood = (n) => (n < 2 ? [] : Array.from({ length: 5000 }, (_, k) => knock(`2001:db8:${n}::${k}`, 23)));
  expect(scanEvery(MINUTE, flood)).toMatchObject([{ address: "192.0.2.7" }]);
});

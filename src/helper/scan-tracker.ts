import type { IpAddress } from "../core/addresses.ts";
import { HOUR, MINUTE } from "../core/units.ts";
import type { Probe, Scan } from "./reports.ts";

/** No ordinary program tries this many different closed ports, however slowly. */
const SLOW_SCAN = { ports: 15, withinMs: 6 * HOUR };
/** Bounds the memory that a flood from forged sources can take. */
const MAX_SOURCES = 4096;
const MAX_PORTS = 64;
const MAX_SCANS_A_LOOK = 20;
const REPORT_INTERVAL_MS = MINUTE;

interface Source {
  /** When each port was last tried, the oldest first. */
  ports: Map<number, number>;
  reportedAt: number;
}

/** Puts `key` last, so that the first key of a map is always the one unused for longest. */
export function touch<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, limit: number): void {
  map.delete(key);
  map.set(key, value);
  for (const oldest of map.keys()) {
    if (map.size <= limit) return;
    map.delete(oldest);
  }
}

/** Remembers knocks on closed ports for longer than the kernel does, which is how slow scans are found. */
export class ScanTracker {
  /** Sources of one knock are kept apart, so that a flood of them cannot push a slow scanner out. */
  readonly #strangers = new Map<IpAddress, Source>();
  readonly #regulars = new Map<IpAddress, Source>();

  /** `fast` are the sources that the kernel has marked. */
  scansAmong(probes: Probe[], fast: ReadonlySet<IpAddress>, now: number): Omit<Scan, "held">[] {
    for (const { address, port } of probes) {
      const known = this.#regulars.get(address) ?? this.#strangers.get(address);
      const source = known ?? { ports: new Map(), reportedAt: -Infinity };
      touch(source.ports, port, now, MAX_PORTS);
      this.#strangers.delete(address);
      touch(source.ports.size > 1 ? this.#regulars : this.#strangers, address, source, MAX_SOURCES);
    }
    const scans: Omit<Scan, "held">[] = [];
    for (const address of new Set([...fast, ...probes.map((probe) => probe.address)])) {
      const source = this.#regulars.get(address);
      if (!source || now - source.reportedAt < REPORT_INTERVAL_MS) continue;
      const ports = [...source.ports].filter(([, at]) => now - at <= SLOW_SCAN.withinMs).map(([port]) => port);
      if (!fast.has(address) && ports.length < SLOW_SCAN.ports) continue;
      source.reportedAt = now;
      scans.push({ address, ports: ports.sort((a, b) => a - b), pace: fast.has(address) ? "fast" : "slow" });
      if (scans.length === MAX_SCANS_A_LOOK) break;
    }
    return scans;
  }
}

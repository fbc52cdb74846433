import { existsSync, openSync, readSync } from "node:fs";
import { KB } from "../../core/units.ts";

/** The counts of TCP connections ever opened, in either direction, and of the sockets in use. */
const COUNTERS = {
  snmp: /(?<=^Tcp:(?: -?\d+){4} )\d+ \d+/gm,
  sockstat: /P: inuse \d+/g,
  sockstat6: /P6: inuse \d+/g,
};

/**
 * Reads counters that the kernel keeps anyway, where listing the sockets means walking a large table.
 * The files stay open for the life of the process: opening them would cost more than reading them.
 */
export function openSocketPulse(net: string): () => string {
  const buffer = Buffer.alloc(16 * KB);
  const files = Object.entries(COUNTERS)
    .filter(([name]) => existsSync(`${net}/${name}`))
    .map(([name, pattern]) => ({ descriptor: openSync(`${net}/${name}`, "r"), pattern }));
  return () =>
    files
      .map(({ descriptor, pattern }) =>
        buffer.toString("latin1", 0, readSync(descriptor, buffer, 0, buffer.length, 0)).match(pattern),
      )
      .join();
}

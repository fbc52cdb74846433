import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { makeNetwork } from "../support/network.ts";

export const PORTS = "/api/port-security";
export const TRANSMISSIONS = "/api/transmission-defense";

/** Namespaces whose defender sees its own real sockets. `writeSystem` adds a file to its system. */
export async function makeWatchedNetwork() {
  const network = await makeNetwork();
  const root = network.machine.env.CYD_SYSTEM_ROOT;
  function writeSystem(path, content) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  writeSystem("etc/passwd", "root:x:0:0::/root:/bin/sh\n");
  symlinkSync("/proc", join(root, "proc"));
  return { ...network, root, writeSystem };
}

export const range = (first, count) => Array.from({ length: count }, (_, index) => first + index);

export const alertsOn = async (server, words) =>
  (await server.get("/api/security-alerts?active=true")).filter(({ title }) => title.includes(words));

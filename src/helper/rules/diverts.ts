import type { Policy } from "../policy.ts";
import { timedSets } from "./ranges.ts";
import type { Parts } from "./table.ts";

/** Before the usual place of address translation, so that a port forwarded to a container is diverted too. */
const PRIORITY = -110;

const portsOf = ({ diverts }: Policy): number[] => [...new Set(diverts.map(({ port }) => port))].sort((a, b) => a - b);

/** A diverted source is usually blocked as well, and must still reach the tarpit, and nothing else. */
export const intoTarpit = (policy: Policy): string[] =>
  portsOf(policy).flatMap((port) => [
    `tcp dport ${port} ct status dnat accept`,
    `tcp dport ${port} ct state new iif != lo drop`,
  ]);

export const outOfTarpit = (policy: Policy): string[] =>
  portsOf(policy).map((port) => `tcp sport ${port} ct status dnat ct direction reply accept`);

export function divertParts(policy: Policy): Parts {
  if (policy.diverts.length === 0) return {};
  const groups = portsOf(policy).map((port) => {
    const own = policy.diverts.filter((divert) => divert.port === port);
    return { port, ...timedSets(`divert${port}`, own) };
  });
  const rules = groups.flatMap(({ port, matches }) =>
    matches("saddr").map((match) => `${match} meta l4proto tcp fib daddr type local redirect to :${port}`),
  );
  return {
    sets: groups.flatMap(({ sets }) => sets),
    chains: [{ name: "divert", hook: `type nat hook prerouting priority ${PRIORITY};`, rules }],
  };
}

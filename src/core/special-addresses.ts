import { blockContains, blockOf } from "./address-bits.ts";
import type { Cidr, IpAddress } from "./addresses.ts";

export interface SpecialRange {
  kind: "unspecified" | "loopback" | "private" | "link-local" | "shared" | "multicast" | "reserved";
  reason: string;
}

// Documentation ranges are left out: nothing depends on reaching them, so blocking them is harmless.
const SPECIAL: (SpecialRange & { ranges: string[] })[] = [
  { kind: "loopback", reason: "loopback addresses are this computer itself", ranges: ["127.0.0.0/8", "::1/128"] },
  {
    kind: "private",
    reason: "private addresses belong to home and office networks",
    ranges: ["10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "fc00::/7"],
  },
  {
    kind: "link-local",
    reason: "link-local addresses belong to the local network",
    ranges: ["169.254.0.0/16", "fe80::/10"],
  },
  { kind: "shared", reason: "shared addresses are used inside providers and VPNs", ranges: ["100.64.0.0/10"] },
  { kind: "multicast", reason: "multicast addresses name groups, not senders", ranges: ["224.0.0.0/4", "ff00::/8"] },
  {
    kind: "unspecified",
    reason: "unspecified addresses are used while joining a network",
    ranges: ["0.0.0.0/8", "::/128"],
  },
  { kind: "reserved", reason: "reserved addresses include the broadcast address", ranges: ["240.0.0.0/4"] },
];

const BLOCKS = SPECIAL.flatMap(({ ranges, ...special }) => ranges.map((range) => ({ special, block: blockOf(range) })));

/** Why this is, or reaches into, something other than the public Internet; null if it does not. */
export function specialRange(target: IpAddress | Cidr): SpecialRange | null {
  const asked = blockOf(target);
  return BLOCKS.find(({ block }) => blockContains(block, asked) || blockContains(asked, block))?.special ?? null;
}

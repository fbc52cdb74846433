import { blockOf, masked } from "../../core/address-bits.ts";
import { type Cidr, cidrFromBlock, type IpAddress, prefixOf } from "../../core/addresses.ts";
import type { Core } from "../../core/core.ts";
import type { Entry } from "../../core/journal-entries.ts";
import { rangesBlockedBy } from "./restrictions.ts";

export type BlockEntry = Entry<"block-address">;

/** The blocks in the journal, read once after each change, because every connection is looked up in them. */
export class BlockIndex {
  #built: { entries: BlockEntry[]; byRange: Map<Cidr, BlockEntry[]>; prefixes: number[] } | null = null;

  constructor(private readonly core: Core) {
    core.changes.on("changed", (topic) => {
      if (topic === "journal") this.#built = null;
    });
  }

  #current() {
    if (this.#built) return this.#built;
    const entries = this.core.journal.entries.active("block-address");
    const byRange = new Map<Cidr, BlockEntry[]>();
    for (const entry of entries) {
      for (const range of rangesBlockedBy(entry.action)) byRange.set(range, [...(byRange.get(range) ?? []), entry]);
    }
    const prefixes = [...new Set([...byRange.keys()].map(prefixOf))].sort((a, b) => b - a);
    this.#built = { entries, byRange, prefixes };
    return this.#built;
  }

  #live(entries: BlockEntry[]): BlockEntry[] {
    const now = this.core.now();
    return entries.filter(({ expiresAt }) => (expiresAt ?? Infinity) > now);
  }

  /** The newest first. */
  all(): BlockEntry[] {
    return this.#live(this.#current().entries);
  }

  /** Those that cover all of `target`, the narrowest first. */
  covering(target: IpAddress | Cidr): BlockEntry[] {
    const { byRange, prefixes } = this.#current();
    const block = blockOf(target);
    const around = prefixes
      .filter((prefix) => prefix <= block.prefix)
      .map((prefix) => cidrFromBlock(masked({ ...block, prefix })));
    return this.#live(around.flatMap((range) => byRange.get(range) ?? []));
  }
}

import { createHash } from "node:crypto";

/** The same choices on every run. */
export class Seeded {
  #count = 0;

  constructor(private readonly seed: string) {}

  /** From `low` to `high`, both included. */
  between(low: number, high: number): number {
    const digest = createHash("sha256")
      .update(`${this.seed} ${this.#count++}`)
      .digest();
    return low + (digest.readUint32BE() % (high - low + 1));
  }

  chance(percent: number): boolean {
    return this.between(1, 100) <= percent;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  some<Item>(low: number, high: number, make: () => Item): Item[] {
    return Array.from({ length: this.between(low, high) }, make);
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const keyed = items.map((item) => ({ item, key: this.between(0, 2 ** 31) }));
    return keyed.sort((a, b) => a.key - b.key).map(({ item }) => item);
  }
}

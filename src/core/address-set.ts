import { type Block, blockContains, blockOf, type Family } from "./address-bits.ts";
import { type Cidr, cidrFromBlock, type IpAddress } from "./addresses.ts";

type Keys = { 4: BigUint64Array; 6: bigint[] };

// One number for each range, which sorts by first address and then widest first.
const keyOf = ({ value, prefix }: Block): bigint => (value << 8n) | BigInt(prefix);
const blockAt = (family: Family, key: bigint): Block => ({ family, value: key >> 8n, prefix: Number(key & 255n) });

/** Two ranges either nest or are apart, so in sorted keys a covered range follows the one that covers it. */
function dropCovered(family: Family, keys: BigUint64Array | bigint[]): number {
  let kept = 0;
  let last: Block | undefined;
  for (const key of keys) {
    const block = blockAt(family, key);
    if (last && blockContains(last, block)) continue;
    keys[kept++] = key;
    last = block;
  }
  return kept;
}

/** Gathers ranges a few at a time, so that a long list need never be in memory as text. */
export class AddressCollector {
  #v4 = new BigUint64Array(64);
  #count = 0;
  readonly #v6: bigint[] = [];

  add(cidrs: Iterable<Cidr>): this {
    for (const cidr of cidrs) {
      const block = blockOf(cidr);
      if (block.family === 6) {
        this.#v6.push(keyOf(block));
        continue;
      }
      if (this.#count === this.#v4.length) {
        const grown = new BigUint64Array(this.#count * 2);
        grown.set(this.#v4);
        this.#v4 = grown;
      }
      this.#v4[this.#count++] = keyOf(block);
    }
    return this;
  }

  sortedKeys(): Keys {
    const v4 = this.#v4.slice(0, this.#count).sort();
    const v6 = this.#v6.toSorted((one, other) => (one < other ? -1 : Number(one > other)));
    return { 4: v4.slice(0, dropCovered(4, v4)), 6: v6.slice(0, dropCovered(6, v6)) };
  }
}

/** Ranges without duplicates or overlaps, searched by halving. An IPv4 entry takes eight bytes. */
export class AddressSet implements Iterable<Cidr> {
  readonly #keys: Keys;

  constructor(cidrs: Iterable<Cidr> | AddressCollector) {
    this.#keys = (cidrs instanceof AddressCollector ? cidrs : new AddressCollector().add(cidrs)).sortedKeys();
  }

  get size(): number {
    return this.#keys[4].length + this.#keys[6].length;
  }

  /** The entry that covers the whole of this address or range. */
  find(target: IpAddress | Cidr): Cidr | null {
    const asked = blockOf(target);
    const keys = this.#keys[asked.family];
    const wanted = keyOf(asked);
    let low = 0;
    for (let high = keys.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((keys[middle] ?? wanted) <= wanted) low = middle + 1;
      else high = middle;
    }
    const key = keys[low - 1];
    if (key === undefined) return null;
    const nearest = blockAt(asked.family, key);
    return blockContains(nearest, asked) ? cidrFromBlock(nearest) : null;
  }

  /** In order, IPv4 first. */
  *[Symbol.iterator](): Iterator<Cidr> {
    for (const family of [4, 6] as const) {
      for (const key of this.#keys[family]) yield cidrFromBlock(blockAt(family, key));
    }
  }
}

/** Neighbours are not merged, so every entry that remains is one that the list really holds. */
export const normalise = (cidrs: Iterable<Cidr>): Cidr[] => [...new AddressSet(cidrs)];

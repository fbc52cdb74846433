import { type Block, blockContains, blockOf, type Family } from "./address-bits.ts";
import { type Cidr, cidrFromBlock, type IpAddress } from "./addresses.ts";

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

/** Ranges without duplicates or overlaps, searched by halving. An IPv4 entry takes eight bytes. */
export class AddressSet implements Iterable<Cidr> {
  readonly #keys: { 4: BigUint64Array; 6: bigint[] };

  constructor(cidrs: Iterable<Cidr>) {
    let v4 = new BigUint64Array(64);
    let count = 0;
    const v6: bigint[] = [];
    for (const cidr of cidrs) {
      const block = blockOf(cidr);
      if (block.family === 6) {
        v6.push(keyOf(block));
        continue;
      }
      if (count === v4.length) {
        const grown = new BigUint64Array(count * 2);
        grown.set(v4);
        v4 = grown;
      }
      v4[count++] = keyOf(block);
    }
    v4 = v4.subarray(0, count).sort();
    v6.sort((one, other) => (one < other ? -1 : Number(one > other)));
    this.#keys = { 4: v4.slice(0, dropCovered(4, v4)), 6: v6.slice(0, dropCovered(6, v6)) };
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

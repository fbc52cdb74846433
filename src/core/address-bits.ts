// Addresses as numbers. Only the other address modules need this; everything else uses their branded text.

export type Family = 4 | 6;

export interface Bits {
  family: Family;
  value: bigint;
}

/** A block of addresses: its first, and how many leading bits they share. */
export interface Block extends Bits {
  prefix: number;
}

export const WIDTH = { 4: 32, 6: 128 } as const;

const NOT_AN_ADDRESS = "it is not an IPv4 or IPv6 address";
const DOTTED = /^(\d+)\.(\d+)\.(\d+)\.(\d+)$/;
const GROUP = /^[0-9a-f]{1,4}$/i;

function readV4(text: string): bigint | string {
  const parts = DOTTED.exec(text)?.slice(1);
  if (!parts) return NOT_AN_ADDRESS;
  let value = 0;
  for (const part of parts) {
    if (part.length > 1 && part[0] === "0") return "a leading zero is ambiguous, as some programs read it as octal";
    if (Number(part) > 255) return "each of its four numbers must be from 0 to 255";
    value = value * 256 + Number(part);
  }
  return BigInt(value);
}

function readV6(text: string): bigint | string {
  if (text.includes(".")) {
    const split = text.lastIndexOf(":") + 1;
    const tail = readV4(text.slice(split));
    if (typeof tail === "string") return tail;
    return readV6(`${text.slice(0, split)}${(tail >> 16n).toString(16)}:${(tail & 0xffffn).toString(16)}`);
  }
  const [before = [], after, ...more] = text.split("::").map((half) => (half === "" ? [] : half.split(":")));
  const missing = 8 - before.length - (after?.length ?? 0);
  if (more.length > 0 || (after ? missing < 1 : missing !== 0)) return NOT_AN_ADDRESS;
  const groups = [...before, ...Array<string>(missing).fill("0"), ...(after ?? [])];
  if (!groups.every((group) => GROUP.test(group))) return NOT_AN_ADDRESS;
  return BigInt(`0x${groups.map((group) => group.padStart(4, "0")).join("")}`);
}

/** The address as it is written, or the reason why it is none. */
export function readBits(text: string): Bits | string {
  const family = text.includes(":") ? 6 : 4;
  const value = family === 6 ? readV6(text) : readV4(text);
  return typeof value === "string" ? value : { family, value };
}

/** For text that was parsed before. */
export function blockOf(canonical: string): Block {
  const slash = canonical.indexOf("/");
  const bits = readBits(slash < 0 ? canonical : canonical.slice(0, slash));
  if (typeof bits === "string") throw new Error(`${canonical} was never parsed: ${bits}`);
  const { family, value } = bits;
  return { family, value, prefix: slash < 0 ? WIDTH[family] : Number(canonical.slice(slash + 1)) };
}

const POWERS_OF_TWO = Array.from({ length: WIDTH[6] + 1 }, (_, bits) => 1n << BigInt(bits));

export const sizeOf = (family: Family, prefix: number): bigint => POWERS_OF_TWO[WIDTH[family] - prefix] ?? 1n;

export const masked = ({ family, value, prefix }: Block): Block => ({
  family,
  value: value & -sizeOf(family, prefix),
  prefix,
});

export const blockContains = (outer: Block, inner: Block): boolean =>
  outer.family === inner.family &&
  outer.prefix <= inner.prefix &&
  outer.value <= inner.value &&
  inner.value - outer.value < sizeOf(outer.family, outer.prefix);

/** A dual-stack socket shows an IPv4 peer as ::ffff:a.b.c.d, but its packets are IPv4. */
export const unmapped = (block: Block): Block =>
  block.family === 6 && block.prefix >= 96 && block.value >> 32n === 0xffffn
    ? { family: 4, value: block.value & 0xffffffffn, prefix: block.prefix - 96 }
    : block;

/** Dotted decimal, or RFC 5952: lower case, with the first longest run of zeros shortened. */
export function writeBits({ family, value }: Bits): string {
  if (family === 4) {
    const number = Number(value);
    return `${number >>> 24}.${(number >>> 16) & 255}.${(number >>> 8) & 255}.${number & 255}`;
  }
  const groups = Array.from({ length: 8 }, (_, index) => ((value >> BigInt(112 - 16 * index)) & 0xffffn).toString(16));
  const full = `:${groups.join(":")}:`;
  const zeros = (full.match(/(?::0){2,}:/g) ?? []).reduce((best, run) => (run.length > best.length ? run : best), "");
  return (zeros === "" ? full : full.replace(zeros, "::")).replace(/^:(?!:)|(?<!:):$/g, "");
}

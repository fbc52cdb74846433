import { writeBits } from "../../core/address-bits.ts";
import { normalise } from "../../core/address-set.ts";
import { type Cidr, familyOf, firstAddress, prefixOf, shortText } from "../../core/addresses.ts";
import { type AddressList, FAMILIES } from "./table.ts";

export type Side = "saddr" | "daddr";

/** The ranges of one family and prefix length share a hash set, which stays quick to change at any size. */
export interface Shape {
  family: 4 | 6;
  prefix: number;
}

const spelling = (family: 4 | 6) => FAMILIES[family === 4 ? 0 : 1];

export const shapeOf = (range: Cidr): Shape => ({ family: familyOf(range), prefix: prefixOf(range) });
export const setName = (stem: string, { family, prefix }: Shape): string => `${stem}_v${family}_${prefix}`;
export const addressType = ({ family }: Shape): string => `type ${spelling(family).type};`;
export const inRange = (side: Side, range: Cidr): string => `${spelling(familyOf(range)).header} ${side} ${range}`;

export function inSet(side: Side, stem: string, shape: Shape): string {
  const { family, prefix } = shape;
  const hostBits = (family === 4 ? 32 : 128) - prefix;
  const mask = writeBits({ family, value: ((1n << BigInt(prefix)) - 1n) << BigInt(hostBits) });
  return `${spelling(family).header} ${side} ${hostBits > 0 ? `& ${mask} ` : ""}@${setName(stem, shape)}`;
}

/** Hash sets for ranges that each end at a time of their own. They may overlap; of two equal ones the later end holds. */
export function timedSets(stem: string, ranges: readonly { range: Cidr; until: number | null }[]) {
  const groups = new Map<string, { shape: Shape; elements: Map<string, number | null> }>();
  for (const { range, until } of ranges) {
    const name = setName(stem, shapeOf(range));
    const group = groups.get(name) ?? { shape: shapeOf(range), elements: new Map() };
    groups.set(name, group);
    const earlier = group.elements.get(firstAddress(range));
    if (earlier === undefined || (until ?? Infinity) > (earlier ?? Infinity))
      group.elements.set(firstAddress(range), until);
  }
  const sorted = [...groups].sort(([one], [other]) => (one < other ? -1 : 1));
  return {
    sets: sorted.map(([name, { shape, elements }]): AddressList => {
      return { name, declaration: `${addressType(shape)} flags timeout; counter;`, elements };
    }),
    matches: (side: Side) => sorted.map(([, { shape }]) => inSet(side, stem, shape)),
  };
}

/** Interval sets for a short list that is let through. One overlap would make the kernel reject the whole batch. */
export function exemptSets(stem: string, ranges: readonly Cidr[]) {
  const merged = normalise(ranges);
  return {
    sets: FAMILIES.map(({ family, type }): AddressList => {
      const own = merged.filter((range) => familyOf(range) === family);
      const elements = new Map(own.map((range) => [shortText(range), null]));
      return { name: `${stem}_v${family}`, declaration: `type ${type}; flags interval;`, elements };
    }),
    returns: (side: Side) => FAMILIES.map(({ family, header }) => `${header} ${side} @${stem}_v${family} return`),
  };
}

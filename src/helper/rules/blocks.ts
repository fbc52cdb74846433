import { type Block, type Policy, SCOPES } from "../policy.ts";
import { exemptSets, type Side, timedSets } from "./ranges.ts";
import { dropAs } from "./sinks.ts";
import { chain, type Parts } from "./table.ts";

/** The names of the sets that hold blocks, with their prefix length. */
export const BLOCK_SET = /^(?:forced|owner|automatic)_[a-z]+_v[46]_(\d+)$/;

function ranked(blocks: Block[], rank: Block["rank"]) {
  const scopes = SCOPES.map((scope) => {
    const own = blocks.filter((block) => block.rank === rank && block.scope === scope);
    return { scope, ...timedSets(`${rank}_${scope}`, own) };
  });
  return {
    sets: scopes.flatMap(({ sets }) => sets),
    // A block on everything never looks at the connection's state, so it also cuts those that are open.
    drops: (side: Side) =>
      scopes.flatMap(({ scope, matches }) => {
        const drop = dropAs("block", side === "saddr" ? "in" : "out");
        if (scope === "all") return matches(side).map((match) => `${match} ${drop}`);
        return side === "saddr" ? matches(side).map((match) => `ct state new,invalid ${match} ${drop}`) : [];
      }),
  };
}

/** The chains `blocks_saddr` and `blocks_daddr`, which judge a packet by one of its addresses. */
export function blockParts({ blocks, essential, allowed }: Policy): Parts {
  const [forced, owner, automatic] = [ranked(blocks, "forced"), ranked(blocks, "owner"), ranked(blocks, "automatic")];
  const [essentials, allowList] = [exemptSets("essential", essential), exemptSets("allowed", allowed)];
  const judging = (side: Side) =>
    chain(`blocks_${side}`, [
      ...forced.drops(side),
      ...(blocks.some(({ rank }) => rank !== "forced")
        ? [`${side === "saddr" ? "iif" : "oif"} lo return`, ...essentials.returns(side)]
        : []),
      ...owner.drops(side),
      ...(automatic.sets.length > 0 ? allowList.returns(side) : []),
      ...automatic.drops(side),
    ]);
  return {
    sets: [forced, owner, automatic, essentials, allowList].flatMap(({ sets }) => sets),
    chains: [judging("saddr"), judging("daddr")],
  };
}

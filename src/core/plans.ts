import type { Action } from "./actions.ts";
import type { Finding } from "./findings.ts";
import { worstFirst } from "./vocabulary.ts";

export interface Plan {
  steps: { action: Action; findingId: string }[];
  /** Findings that no action can resolve, which are left to the owner. */
  unfixable: Finding[];
}

/** The actions that would resolve `findings`, worst first and each once. Pure, so that it can be previewed. */
export function planFor(findings: readonly Finding[]): Plan {
  const steps = new Map<string, Plan["steps"][number]>();
  const unfixable: Finding[] = [];
  for (const finding of findings.toSorted(worstFirst)) {
    const key = JSON.stringify(finding.fix);
    if (!finding.fix) unfixable.push(finding);
    else if (!steps.has(key)) steps.set(key, { action: finding.fix, findingId: finding.id });
  }
  return { steps: [...steps.values()], unfixable };
}

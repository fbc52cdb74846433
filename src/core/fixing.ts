import type { Core } from "./core.ts";
import { CydError } from "./errors.ts";
import type { Entry } from "./journal-entries.ts";
import { planFor } from "./plans.ts";

/** Carries out the plan for one finding, at the owner's request. */
export async function fixFinding({ findings, journal }: Core, id: string): Promise<Entry> {
  const [step] = planFor([findings.get(id)]).steps;
  if (!step)
    throw new CydError("refused", "There is no automatic fix for this finding. Its description says what to do.");
  return journal.perform(step.action, { findingId: step.findingId });
}

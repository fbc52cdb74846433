import { join } from "node:path";
import { CydError } from "../../core/errors.ts";

import { fixFinding } from "../../core/fixing.ts";
import type { Entry } from "../../core/journal-entries.ts";
import { Turns } from "../../core/turns.ts";
import { type StageId, worstFirst } from "../../core/vocabulary.ts";
import type { Ground } from "../ground.ts";
import { checkSystem, type Neighbours } from "./checks/all.ts";
import type { CheckResult } from "./checks/check.ts";
import { alertsCheck, ownChecks } from "./checks/own.ts";
import { Gaps } from "./clue.ts";
import { CHECKUP, registerContainment } from "./containment/actions.ts";
import { bounded, type Examination, examine, type StageResult, stageResults, withStories } from "./examination.ts";
import { lookAt, type Parts, SENSORS, switchedOn } from "./look.ts";
import { CheckupRecord, withPoint } from "./record.ts";
import { reportStories } from "./reporting.ts";
import { type Rating, rate } from "./score.ts";
import { extensionsOf } from "./stages/apps.ts";
import { startupSensor } from "./stages/files.ts";
import type { Look, Sensor } from "./stages/sensor.ts";
import { baselineOf, dropBaselineHandler, takeBaselineHandler } from "./startup/baseline.ts";
import { readStartup } from "./startup/entries.ts";
import { type Story, storiesOf, tell } from "./stories.ts";
import { mountedSystem, type System, thisSystem } from "./system.ts";

interface Options {
  /** False for a look that the schedule or the watch began. */
  asked?: boolean;
  deep?: boolean;
  onStage?: (stage: StageId) => void;
}

/** The score, the six stages and the sweep. One look runs at a time, so that an older one never has the last word. */
export class Checkup {
  readonly record: CheckupRecord;
  /** The stage that a check-up is in just now. */
  stage: StageId | null = null;
  /** Where this computer finds the places that the last sweep read. */
  watched: string[] = [];
  readonly #parts: Parts;
  readonly #neighbours: Neighbours;
  readonly #turns = new Turns();

  constructor(
    private readonly ground: Ground,
    private readonly protections: Omit<Parts, "ground">,
  ) {
    const { malware, firewall } = protections;
    this.record = new CheckupRecord(join(ground.environment.state, "checkup.json"));
    this.#parts = { ground, ...protections };
    this.#neighbours = {
      sockets: () => ground.sockets.snapshot(),
      refusesInbound: () =>
        firewall.link.read().then(
          ({ stealth }) => stealth.includes("no_inbound"),
          () => false,
        ),
    };
    registerContainment(ground, malware.quarantine.vault, malware.scratch);
    ground.core.journal.register("take-baseline", takeBaselineHandler);
    ground.core.journal.register("drop-baseline", dropBaselineHandler);
  }

  /** Empty until the set-up has been checked once. */
  checks(): CheckResult[] {
    const { core, feeds } = this.ground;
    const stored = this.record.current().checks;
    return stored ? [...ownChecks(core, feeds, this.protections.malware.history), ...stored.results] : [];
  }

  rating(): Rating {
    const checks = this.checks();
    return checks.length > 0 ? rate(checks) : { score: null, scoreReason: "No check-up has run yet." };
  }

  /** Empty until they have run once. */
  stages(): StageResult[] {
    const open = this.ground.core.findings.of<Story>(CHECKUP, "open").map(({ detail }) => detail);
    return withStories(this.record.current().stages?.results ?? [], open);
  }

  /** The six stages, then the checks. */
  run(options: Options = {}): Promise<void> {
    const { core } = this.ground;
    const onStage = (stage: StageId | null) => {
      this.stage = stage;
      if (stage) options.onStage?.(stage);
      core.changes.emit("changed", "scans");
    };
    return this.#inTurn(async (system) => {
      try {
        const checks = checkSystem(system, this.#neighbours);
        const examination = await this.#look(system, SENSORS.all, { ...options, onStage });
        this.record.update({ stages: { at: core.now(), results: stageResults(examination) } });
        this.#keepChecks(await checks);
      } finally {
        onStage(null);
      }
    });
  }

  refreshChecks(): Promise<void> {
    return this.#inTurn(async (system) => this.#keepChecks(await checkSystem(system, this.#neighbours)));
  }

  async sweep(options: Options = {}): Promise<void> {
    await this.#inTurn((system) => this.#look(system, SENSORS.sweep, options));
  }

  async lookAtRunning(): Promise<void> {
    await this.#inTurn((system) => this.#look(system, SENSORS.running, { asked: false }));
  }

  /** Takes the baseline, and sweeps: what is hostile is not made harmless by having been there. */
  deploy(): Promise<Entry> {
    return this.#inTurn(async (system) => {
      const extensions = extensionsOf(this.ground.environment).enabled.map(({ entry }) => entry);
      const baseline = baselineOf([...(await readStartup(system, new Gaps())).entries, ...extensions]);
      const entry = await this.ground.core.journal.perform({ kind: "take-baseline", baseline });
      await this.#look(system, SENSORS.sweep, {});
      return entry;
    });
  }

  async contain(findingId: string): Promise<Entry> {
    const { core } = this.ground;
    const { protection, status } = core.findings.get(findingId);
    if (protection !== CHECKUP) throw new CydError("not_found", `${findingId} is not one of the check-up's findings.`);
    const done =
      status === "resolved" &&
      core.journal.entries.active("contain-program").find((entry) => entry.findingId === findingId);
    if (done) return done;
    if (status === "resolved") throw new CydError("refused", "It is no longer there, so there is nothing to contain.");
    return this.#inTurn(() => fixFinding(core, findingId));
  }

  /** Checks a system that is mounted at `folder`. Nothing is stored, and nothing is changed. */
  async inspect(folder: string, { deep = false, onStage }: Options = {}) {
    const system = mountedSystem(folder, this.ground.core.now());
    const examination = await examine(SENSORS.mounted, lookAt(this.#parts, system, deep), onStage);
    const stories = storiesOf(examination);
    const others = [...examination.outcomes.values()].flatMap(({ reports }) => reports);
    const findings = [...stories.map((story) => tell(story, { canAct: false })), ...others].sort(worstFirst);
    const serious = findings.filter(({ severity }) => severity === "critical" || severity === "high");
    const checks = [alertsCheck(serious.length), ...(await checkSystem(system, this.#neighbours))];
    return { ...rate(checks), checks, stages: withStories(stageResults(examination), stories), findings };
  }

  #inTurn<Result>(work: (system: System) => Promise<Result>): Promise<Result> {
    const { core, environment } = this.ground;
    return this.#turns.take(() => {
      if (!core.settings.current().fileAccess)
        throw new CydError("refused", "File Access is off, so nothing can be examined. Switch it on in Settings.");
      return work(thisSystem(environment, core.now()));
    });
  }

  async #look(system: System, sensors: Sensor[], { asked = true, deep, onStage }: Options): Promise<Examination> {
    const { core } = this.ground;
    const settings = core.settings.current();
    const look = lookAt(this.#parts, system, deep || settings.deepScan);
    const examination = await examine(switchedOn(sensors, settings), look, onStage);
    await reportStories(core, system, examination, { asked });
    if (examination.outcomes.get(startupSensor)?.examined) await this.#keepSweep(look);
    return examination;
  }

  async #keepSweep(look: Look): Promise<void> {
    const { now, changes } = this.ground.core;
    const [startup, extensions] = [await look.startup(), look.extensions()];
    const byKind: Record<string, number> = {};
    for (const { kind } of [...startup.entries, ...extensions.enabled.map(({ entry }) => entry)])
      byKind[kind] = (byKind[kind] ?? 0) + 1;
    const located = [...startup.watched, ...startup.programs].flatMap(
      (path) => new Gaps().attempt(() => look.system.disk.locate(path)) ?? [],
    );
    this.watched = [...new Set([...located, ...extensions.watched])];
    this.record.update({ sweep: { at: now(), byKind, gaps: bounded([...startup.gaps, ...extensions.gaps]) } });
    changes.emit("changed", "protections");
  }

  #keepChecks(results: CheckResult[]): void {
    const { now, changes } = this.ground.core;
    this.record.update({ checks: { at: now(), results } });
    const { score } = this.rating();
    if (score !== null) this.record.update({ history: withPoint(this.record.current().history, { at: now(), score }) });
    changes.emit("changed", "scans");
  }
}

import { expect, test } from "vitest";
import { makeCore } from "../../tests/support/in-process.ts";
import { applyRetention } from "../store/retention.ts";
import { marking } from "./marking.ts";
import { planFor } from "./plans.ts";
import { DAY, MINUTE } from "./units.ts";

const report = (name, more = {}) => ({
  ...{ protection: "test", fault: "fault", subject: { kind: "file", name }, fingerprint: "one", severity: "low" },
  ...{ class: "application", title: "Title", meaning: "Meaning.", evidence: [], fix: null, detail: null, ...more },
});

test("the same fault seen again updates its finding, and is announced once", () => {
  const { findings, changes } = makeCore();
  const notices = [];
  changes.on("notice", (notice) => notices.push(notice));
  const first = findings.report(report("a"));
  expect(findings.report(report("a", { severity: "high" }))).toMatchObject({
    id: first.id,
    timesSeen: 2,
    severity: "high",
  });
  expect([findings.countOpen(), notices.length]).toEqual([1, 1]);
});

test("names that differ only in a byte that is not UTF-8 are two subjects", () => {
  const { findings } = makeCore();
  for (const name of ["caf\udce9", "caf\udce8"]) findings.report(report(name));
  expect(
    findings
      .open()
      .map(({ subject }) => subject.name)
      .sort(),
  ).toEqual(["caf\udce8", "caf\udce9"]);
});

test("a trusted subject is not asked about again until it changes", async () => {
  const { findings, journal } = makeCore();
  await journal.perform(marking(findings.report(report("a")), "trusted"));
  findings.resolve(report("a"));
  expect(findings.report(report("a")).status).toBe("trusted");
  expect(findings.report(report("a", { fingerprint: "two" })).status).toBe("open");
});

test("dismissing can be undone", async () => {
  const { findings, journal } = makeCore();
  const { id } = await journal.perform(marking(findings.report(report("a")), "dismissed"));
  expect(findings.countOpen()).toBe(0);
  await journal.undo(id);
  expect(findings.countOpen()).toBe(1);
});

test("a plan takes the worst first, does a shared fix once, and lists what it cannot fix", () => {
  const { findings } = makeCore();
  const low = findings.report(report("low", { fix: { kind: "a" } }));
  const critical = findings.report(report("critical", { severity: "critical", fix: { kind: "b" } }));
  findings.report(report("twin", { fix: { kind: "b" } }));
  const hopeless = findings.report(report("hopeless"));
  const { steps, unfixable } = planFor(findings.open());
  expect(steps.map(({ findingId }) => findingId)).toEqual([critical.id, low.id]);
  expect(unfixable).toEqual([hopeless]);
});

test("events are counted by the minute and dropped with age", () => {
  const { events, clock, queries } = makeCore();
  events.record("seen", [
    { key: "a", detail: 1 },
    { key: "a", detail: 2, count: 4 },
  ]);
  clock.now += MINUTE;
  events.record("seen", [{ key: "a", detail: 3 }]);
  expect(events.newest("seen", { limit: 9, offset: 0 })).toMatchObject([
    { detail: 3, count: 1 },
    { detail: 2, count: 5 },
  ]);
  applyRetention(queries, clock.now + 29 * DAY);
  expect(events.total("seen", 0)).toBe(6);
  applyRetention(queries, clock.now + 31 * DAY);
  expect(events.total("seen", 0)).toBe(0);
});

import { createHash } from "node:crypto";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { makeMachine } from "./support/machine.ts";

const API = "/api/polymorphic-antivirus";
const RULES = `rule Sure { strings: $a = "sure marker" condition: $a }
  rule Guess { meta: confidence = "heuristic" strings: $a = "vague marker" condition: $a }`;

const prose = (seed) => createHash("shake128", { outputLength: 3000 }).update(seed).digest("base64");

async function learner() {
  const machine = makeMachine();
  mkdirSync(join(machine.state, "rules"), { recursive: true });
  writeFileSync(join(machine.state, "rules/test.yar"), RULES);
  const server = await machine.start();
  let files = 0;
  const scan = async (path, autoQuarantine = false) =>
    (await server.call(`POST ${API}/scan`, { path, autoQuarantine })).body.threats[0];
  const threatIn = (text, autoQuarantine) => scan(machine.write(`files/${files++}`, text), autoQuarantine);
  const trust = async (text) =>
    (await server.call(`POST /api/security-alerts/${(await threatIn(text)).id}/trust`)).body;
  const condemn = async (text) =>
    (await server.call(`POST ${API}/quarantine`, { threatId: (await threatIn(text)).id })).body.action;
  const learn = async (mode, verdicts) => (await server.call(`POST ${API}/learn`, { mode, verdicts })).body;
  return { ...machine, ...server, scan, threatIn, trust, condemn, learn };
}

test("recognises an altered copy of a quarantined file, even one that was cached as clean, until that file is restored", async () => {
  const { threatIn, scan, write, call, get } = await learner();
  const variant = write("variant", `s-u-r-e m-a-r-k-e-r ${prose("one")}`);
  expect(await scan(variant)).toBeUndefined();
  expect((await threatIn(`sure marker ${prose("one")}`, true)).quarantined).toBe(true);
  expect(await scan(variant, true)).toMatchObject({ name: "Similar to Sure", polymorphic: true, quarantined: false });
  expect(await threatIn(prose("unrelated"))).toBeUndefined();
  await call(`POST /api/vault/${(await get("/api/vault"))[0].id}/restore`);
  expect(await scan(variant)).toBeUndefined();
});

test("continuous learning applies a verdict at once, accuracy comes from verdicts alone, and undo takes one back", async () => {
  const { threatIn, trust, condemn, get, call } = await learner();
  await threatIn("sure marker", true);
  expect(await get(`${API}/status`)).toMatchObject({ learningAccuracy: null, verdictCount: 0 });
  const trusted = await trust("vague marker, fine");
  await condemn("vague marker, bad");
  expect(await threatIn("vague marker, fine")).toBeUndefined();
  expect((await threatIn("vague marker, bad", true)).quarantined).toBe(true);
  expect(await get(`${API}/status`)).toMatchObject({ learningAccuracy: 50, verdictCount: 2 });
  await call(`POST /api/journal/${trusted.id}/undo`);
  expect((await threatIn("vague marker, fine")).name).toBe("Guess");
});

test("batch learning holds verdicts until it is run", async () => {
  const { threatIn, trust, learn } = await learner();
  await learn("batch");
  await trust("vague marker");
  expect((await threatIn("vague marker")).name).toBe("Guess");
  expect((await learn("batch")).message).toBe("1 verdict in force, 1 of them newly.");
  expect(await threatIn("vague marker")).toBeUndefined();
});

test("reinforcement stops a rule that cried wolf from acting alone, and lets a proven one act", async () => {
  const { threatIn, trust, condemn, learn } = await learner();
  for (const number of [1, 2]) await trust(`sure marker ${number}`);
  for (const number of [1, 2, 3]) await condemn(`vague marker ${number}`);
  const confidence = async () => [
    (await threatIn("sure marker")).confident,
    (await threatIn("vague marker")).confident,
  ];
  expect(await confidence()).toEqual([true, false]);
  await learn("reinforcement");
  expect(await confidence()).toEqual([false, true]);
});

test("transfer brings another computer's verdicts, which do not count as this one's and can be undone", async () => {
  const [other, own] = [await learner(), await learner()];
  await other.trust("vague marker");
  expect((await own.learn("transfer")).code).toBe("bad_input");
  expect(await own.learn("transfer", await other.get(`${API}/verdicts`))).toMatchObject({
    accuracy: null,
    verdictCount: 0,
  });
  expect(await own.threatIn("vague marker")).toBeUndefined();
  await own.call(`POST /api/journal/${(await own.get("/api/journal"))[0].id}/undo`);
  expect((await own.threatIn("vague marker")).name).toBe("Guess");
});

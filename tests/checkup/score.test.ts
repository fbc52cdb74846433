import { expect, test } from "vitest";
import { makeMachine } from "../support/machine.ts";
import { PATIENT, stockSystem } from "./system.ts";

test("the score follows the set-up, keeps its history, and puts the tip that matters first", async () => {
  const machine = stockSystem();
  const server = await machine.start();
  expect(await server.get("/api/security-status")).toMatchObject({
    securityScore: null,
    securityScoreReason: "No check-up has run yet.",
  });
  const general = await server.get("/api/security-tips");
  expect(new Set(general.map(({ title }) => title)).size).toBeGreaterThanOrEqual(25);

  const { body: before } = await server.call("POST /api/checkup");
  const weight = (status) =>
    before.checks.filter((check) => check.status === status).reduce((sum, check) => sum + check.weight, 0);
  expect(before.score).toBe(Math.floor((100 * weight("passed")) / (weight("passed") + weight("failed"))));
  for (const { id, reason, why, fix } of before.checks)
    expect(
      [reason, why, fix].every((text) => text.length > 5),
      id,
    ).toBe(true);

  machine.put("etc/ssh/sshd_config.d/50-cloud.conf", "PermitEmptyPasswords yes\n");
  const { body: after } = await server.call("POST /api/checkup");
  expect(after.score).toBeLessThan(before.score);
  expect(after.history.map(({ score }) => score)).toEqual([before.score, after.score]);
  expect((await server.get("/api/security-status")).securityScore).toBe(after.score);
  expect((await server.get("/api/security-tips"))[0]).toMatchObject({
    id: "check-ssh-empty-passwords",
    priority: "high",
    reason: expect.stringContaining("50-cloud.conf"),
  });
});

test("a switched-off stage says so, and Deep System Scan compares more files", async () => {
  const machine = stockSystem();
  machine.append("usr/bin/diff", "patched");
  const server = await machine.start();
  const statuses = async () =>
    Object.fromEntries((await server.call("POST /api/checkup")).body.stages.map(({ id, status }) => [id, status]));
  expect(await statuses()).toMatchObject({ rootkit: "partial", behavioral: "not_checked", network: "partial" });
  await server.call("POST /api/scan-settings", { deepScan: true, behaviorAnalysis: false, networkMonitoring: false });
  expect(await statuses()).toMatchObject({ rootkit: "found", behavioral: "off", network: "off" });
});

test("a scheduled server checks by itself, and gives no score when it can see too little", async () => {
  const machine = makeMachine();
  const first = await machine.start();
  await first.call("POST /api/scan-settings", { autoUpdate: false, autoScan: false });
  await first.stop();
  machine.env.CYD_SCHEDULE = "on";
  const server = await machine.start();
  await expect
    .poll(async () => (await server.get("/api/checkup")).scoreReason, PATIENT)
    .toMatch(/^Too little could be checked/);
  expect((await server.get("/api/security-status")).securityScore).toBeNull();
});

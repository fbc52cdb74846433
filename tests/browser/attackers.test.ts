import { appendFileSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { guesses } from "../../src/protections/attackers/logins/logins.fixture.ts";
import { PATIENT } from "../support/host.ts";
import { loginsWatched, withLoginLog } from "../support/login-log.ts";
import { ADDRESSES } from "../support/namespaces.ts";
import { makeNetwork } from "../support/network.ts";
import { button, expectUsable, panel, rowOf, toasts } from "./browser.ts";
import { openOnDefender } from "./inside-namespace.ts";

const [HERE, THEM] = [ADDRESSES.defender[4], ADDRESSES.attacker[4]];
const MARKUP = "<img src=x onerror=alert(1)>";

test("the owner sees a guesser banned, unblocks it, blocks another by hand and reports the first", async () => {
  const network = await makeNetwork();
  const log = withLoginLog(network.machine);
  const [{ server }] = await Promise.all([network.startBoth(), network.defender.serve(22)]);
  await loginsWatched(server);
  const { page, errors } = await openOnDefender(network, `${server.url}/reports?tab=ip-track&view=contacts`);
  const show = (name) => page.getByRole("tab", { name, exact: true }).click();
  const database = panel(page, "Malicious IP Database");
  await database.getByText("No contacts recorded").waitFor();

  appendFileSync(log, guesses(THEM, 5, MARKUP));
  const guesser = rowOf(database, THEM);
  await guesser.getByText("Blocked", { exact: true }).waitFor();
  await guesser.getByText("Evidence").click();
  await guesser.getByText(MARKUP).waitFor();
  await expectUsable(page);
  await button(guesser, "Unblock").click();
  await guesser.getByText("Not blocked", { exact: true }).waitFor();
  expect(await network.attacker.reaches(HERE, 22, PATIENT)).toBe(true);

  await show("Tools");
  await page.getByLabel("IP address").fill("198.51.100.300");
  await page.getByLabel("Reason").fill("By hand");
  expect(await button(database, "Block IP").isDisabled()).toBe(true);
  await page.getByLabel("IP address").fill(ADDRESSES.bystander[6]);
  await button(database, "Block IP").click();
  await button(page.getByRole("dialog", { name: "IP Blocked" }), "Done").click();
  expect(await network.attacker.reaches(ADDRESSES.defender[6], 22, { from: ADDRESSES.bystander[6] })).toBe(false);

  await show("Reflect");
  await button(page, "Execute Reflection").click();
  await toasts(page).getByText("Please specify attack type and attacker ID").waitFor();
  await page.getByLabel("Attack type").selectOption("Credential Theft");
  await page.getByLabel("Attacker ID").fill(THEM);
  await button(page, "Execute Reflection").click();
  const report = rowOf(panel(page, "Illegal Activities"), THEM);
  const [download] = await Promise.all([page.waitForEvent("download"), button(report, "Abuse Report").click()]);
  expect(readFileSync(await download.path(), "utf8")).toContain(`Password guessing from ${THEM}`);
  await button(report, "Undo").click();
  await report.getByText("Not blocked").waitFor();
  expect(errors).toEqual([]);
});

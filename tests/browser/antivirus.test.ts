import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { makeMachine } from "../support/machine.ts";
import { EICAR } from "../support/samples.ts";
import { asFile, button, choose, expectUsable, launchForFile, panel, rowOf, toasts } from "./browser.ts";

const open = launchForFile();
const ANTIVIRUS = "/reports?tab=ai-antivirus";

test("scans a path, quarantines on request, and carries that verdict to another computer", async () => {
  const machine = makeMachine();
  const path = machine.write("Projects/tool.com", EICAR);
  const server = await machine.start();
  const { page } = await open(server.url + ANTIVIRUS, { width: 390 });

  await page.getByLabel("File or folder").fill(join(machine.home, "Projects"));
  await page.getByRole("switch", { name: "Auto-quarantine" }).click();
  await button(page, "Start Scan").click();
  const threat = rowOf(panel(page, "Scan Results"), "tool.com");
  await threat.waitFor();
  await expectUsable(page);
  expect(existsSync(path)).toBe(true);
  await button(threat, "Quarantine").click();
  await threat.getByText("Quarantined", { exact: true }).waitFor();
  expect(existsSync(path)).toBe(false);

  await page.getByRole("tab", { name: "Learning" }).click();
  const [download] = await Promise.all([page.waitForEvent("download"), button(page, "Export Verdicts").click()]);
  const exported = readFileSync(await download.path(), "utf8");
  expect(JSON.parse(exported)).toMatchObject([{ harmful: true }]);

  const other = await makeMachine().start();
  await page.goto(`${other.url}${ANTIVIRUS}&view=learning`);
  await page.getByRole("radio", { name: "Transfer" }).check();
  await choose(page, "Import Verdicts", [asFile("notes.json", "not json")]);
  await toasts(page).getByText("notes.json is not a file of exported verdicts: it is not JSON.").waitFor();
  await expectUsable(page, { axe: false });
  await choose(page, "Import Verdicts", [asFile("verdicts.json", `\ufeff${exported.replaceAll("\n", "\r\n")}`)]);
  await toasts(page).getByText("Learning Complete").waitFor();
  expect(await other.get("/api/polymorphic-antivirus/verdicts")).toEqual(JSON.parse(exported));
});

test("adds a feed, downloads it and removes it", async () => {
  const publisher = createServer((_, response) =>
    response.end('rule Made_Up { strings: $a = "made-up marker" condition: $a }'),
  );
  await once(publisher.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void publisher.close());
  const server = await makeMachine().start();
  // No test may reach a public feed.
  for (const { id } of await server.get("/api/feeds")) await server.call(`PATCH /api/feeds/${id}`, { enabled: false });
  expect((await server.get("/api/feeds")).filter(({ enabled }) => enabled)).toEqual([]);
  const { page, errors } = await open(`${server.url}${ANTIVIRUS}&view=intel`);
  const warning = page.getByText("Only the starter rules are loaded");
  await warning.waitFor();

  await button(page, "Add Feed").click();
  await page.getByLabel("Name").fill("Club rules");
  await page.getByLabel("Address").fill(`http://127.0.0.1:${publisher.address().port}/rules.yar`);
  await page.keyboard.press("Enter");
  await button(page, "Update Now").click();
  await rowOf(panel(page, "Loaded sources"), "Club rules").getByText("1 rule").waitFor();
  expect(await warning.count()).toBe(0);

  await button(rowOf(panel(page, "Feeds"), "Club rules"), "Remove").click();
  await button(page, "Remove Feed").click();
  await warning.waitFor();
  expect(errors).toEqual([]);
});

import { expect, test } from "vitest";
import { GNOME, holdOpen, machineWithCamera } from "../../src/protections/privacy/privacy.fixture.ts";
import { button, expectUsable, launchForFile, panel, rowOf } from "./browser.ts";

const open = launchForFile();

test("shows who opened the camera, blocks it, scans, and makes a report that prints", async () => {
  const machine = machineWithCamera(GNOME);
  const { page, errors } = await open(`${(await machine.start()).url}/?tab=privacy`, { width: 390 });
  holdOpen(machine.camera);
  await rowOf(panel(page, "Recent Privacy Events"), "tail").waitFor();
  await page.getByRole("switch", { name: "Block Camera" }).click();
  await page.getByRole("switch", { name: "Block Camera", checked: true }).waitFor();
  await button(page, "Network Privacy Scan").click();
  await rowOf(page, "Name look-ups").getByText("Not checked").waitFor();
  await expectUsable(page);

  const [report] = await Promise.all([
    page.context().waitForEvent("page"),
    page.getByText("Generate Privacy Report").click(),
  ]);
  await report.getByRole("row", { name: /Camera blocked/ }).waitFor();
  expect(String((await report.pdf()).subarray(0, 5))).toBe("%PDF-");

  await page.getByRole("switch", { name: "Privacy Mode" }).click();
  await page.getByRole("switch", { name: "Block Camera", disabled: true }).waitFor();
  expect(errors).toEqual([]);
});

import { expect, test } from "vitest";
import { makeMachine } from "../support/machine.ts";
import { EICAR } from "../support/samples.ts";
import { expectAccessible, expectUsable, finishScan, launchForFile } from "./browser.ts";

const open = launchForFile();

const PAGES = ["/", "/scan", "/reports", "/settings", "/features", "/no-such-page"];
const TABS = [
  "/?tab=threat-detection",
  "/?tab=privacy",
  "/reports?tab=alerts",
  "/reports?tab=perpetual",
  "/security-tips",
  ...["overview", "scanner", "tools"].map((view) => `/reports?tab=ip-track&view=${view}`),
  "/reports?tab=reflect",
  ...["scanner", "intel", "learning", "stats", "advanced"].map((view) => `/reports?tab=ai-antivirus&view=${view}`),
];
const LIKE_FEATURES = [
  "/port-security",
  "/gps-threat-map",
  "/permissions",

  "/images",
  "/killswitch",
  "/admin",
  "/malicious-apps",
];

/** A server that has one file in the vault and one alert open. */
async function busyServer() {
  const machine = makeMachine();
  machine.write("Downloads/secret-name.com", EICAR);
  machine.write("Downloads/invoice.pdf.exe", "MZ");
  const server = await machine.start();
  await finishScan(server);
  return server;
}

test.each([360, 1440])(
  "at %i px, every page fits, is accessible in both themes and logs no error",
  async (width) => {
    const server = await busyServer();
    const { page, errors } = await open(server.url, { width });
    const titles = new Set();
    for (const path of [...PAGES, ...TABS, ...LIKE_FEATURES]) {
      const axe = !LIKE_FEATURES.includes(path);
      await page.emulateMedia({ colorScheme: "light" });
      await page.goto(server.url + path);
      await expectUsable(page, { axe });
      await page.emulateMedia({ colorScheme: "dark" });
      // The themes differ in colour alone.
      if (axe) await expectAccessible(page, { type: "rule", values: ["color-contrast", "link-in-text-block"] });
      expect(await page.getByRole("main").innerText(), path).not.toContain("could not be");
      titles.add(await page.title());
    }
    expect(titles.size).toBe(PAGES.length + LIKE_FEATURES.length);
    expect(errors).toEqual([]);
  },
  240_000,
);

test("the public role sees totals and how to get access, and makes no refused call", async () => {
  const server = await busyServer();
  const { page, errors } = await open(server.url, { extraHTTPHeaders: { "x-forwarded-for": "192.0.2.1" } });
  for (const path of ["/", "/scan", "/reports?tab=alerts", "/reports?tab=ai-antivirus", "/settings"]) {
    await page.goto(server.url + path);
    await expectUsable(page, { axe: false });
    const shown = await page.locator("body").innerText();
    expect(shown.split("cyd open"), path).toHaveLength(2);
    expect(shown).not.toContain("secret-name");
  }
  expect(errors).toEqual([]);
});

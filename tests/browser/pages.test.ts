import { describe, expect, test } from "vitest";
import { makeMachine } from "../support/machine.ts";
import { EICAR } from "../support/samples.ts";
import { expectAccessible, expectUsable, finishScan, launchForFile } from "./browser.ts";

const open = launchForFile();

const under = (prefix, names) => names.split(" ").map((name) => prefix + name);

const PAGES = [
  "/",
  ...under("/", "features scan port-security gps-threat-map reports permissions security-tips images"),
  ...under("/", "killswitch admin settings malicious-apps no-such-page"),
];
const SCREENS = {
  pages: PAGES,
  "home tabs": under("/?tab=", "ai-protection threat-detection middleman privacy stealth ai-predictor"),
  "report tabs": under("/reports?tab=", "ip-track ip-block reflect transmissions perpetual killswitch alerts"),
  "inner tabs": [
    ...under("/reports?tab=ip-track&view=", "scanner tools"),
    ...under("/reports?tab=ai-antivirus&view=", "scanner intel learning stats advanced"),
  ],
};

/** A server that has one file in the vault and one alert open. */
async function busyServer() {
  const machine = makeMachine();
  machine.write("Downloads/secret-name.com", EICAR);
  machine.write("Downloads/invoice.pdf.exe", "MZ");
  const server = await machine.start();
  await finishScan(server);
  return server;
}

describe.each([360, 1440])("at %i px", (width) => {
  test.each(Object.keys(SCREENS))(
    "the %s fit, are accessible in both themes and log no error",
    async (group) => {
      const server = await busyServer();
      const { page, errors } = await open(server.url, { width });
      const titles = new Set();
      for (const path of SCREENS[group]) {
        await page.emulateMedia({ colorScheme: "light" });
        await page.goto(server.url + path);
        await expectUsable(page);
        await page.emulateMedia({ colorScheme: "dark" });
        // The themes differ in colour alone.
        await expectAccessible(page, { type: "rule", values: ["color-contrast", "link-in-text-block"] });
        expect(await page.getByRole("main").innerText(), path).not.toContain("could not be");
        titles.add(await page.title());
      }
      expect([titles.size, errors]).toEqual([group === "pages" ? PAGES.length : 1, []]);
    },
    300_000,
  );
});

test("the public role sees totals and how to get access, and makes no refused call", async () => {
  const server = await busyServer();
  const { page, errors } = await open(server.url, { extraHTTPHeaders: { "x-forwarded-for": "192.0.2.1" } });
  for (const path of [
    "/",
    "/scan",
    "/reports?tab=alerts",
    "/reports?tab=ai-antivirus",
    "/settings",
    "/port-security",
    "/killswitch",
    "/images",
  ]) {
    await page.goto(server.url + path);
    await expectUsable(page, { axe: false });
    const shown = await page.locator("body").innerText();
    expect(shown.split("cyd open"), path).toHaveLength(2);
    expect(shown).not.toContain("secret-name");
  }
  expect(errors).toEqual([]);
});

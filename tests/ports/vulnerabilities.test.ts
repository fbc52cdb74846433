import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { debianPackageWith, filePatternsOf } from "../../src/platform/linux/debian.ts";
import { makeMachine } from "../support/machine.ts";
import { alertsOn, makeWatchedNetwork, PORTS } from "./support.ts";

const resolved = (fixed_version, urgency = "not yet assigned") => ({ status: "resolved", fixed_version, urgency });
const flaw = (bookworm) => ({
  description: "A made-up flaw in “echo”.",
  releases: { bookworm, sid: resolved("1:9.0-1") },
});

const TRACKER = JSON.stringify(
  {
    other: { "CVE-2000-0001": flaw(resolved("99")) },
    echo: {
      "CVE-2000-0002": flaw(resolved("1:2.0-1+deb12u2")),
      "CVE-2000-0003": flaw(resolved("1:2.0-1+deb12u10")),
      "CVE-2000-0004": flaw(resolved("1:2.0-1+deb12u3")),
      "CVE-2000-0005": flaw(resolved("0")),
      "CVE-2000-0006": flaw({ status: "open", urgency: "unimportant" }),
      "CVE-2000-0007": flaw({ status: "open", urgency: "not yet assigned" }),
    },
  },
  null,
  1,
);
const EXPLOITED = JSON.stringify({
  title: "Catalog",
  vulnerabilities: [{ cveID: "CVE-2000-0004" }, { cveID: "CVE-2000-0002" }],
});

/** A real dpkg database in which a rebuilt package, from a source of another name, owns the program that listens. */
function install({ root, writeSystem }, version, stamp) {
  const fields = ["Package: echo-server", "Status: install ok installed", "Architecture: all", "Maintainer: None"];
  writeSystem(
    "var/lib/dpkg/status",
    [...fields, `Source: echo (${version})`, `Version: ${version}+b1`, "Description: None\n"].join("\n"),
  );
  writeSystem("var/lib/dpkg/info/echo-server.list", `${process.execPath}\n/lib/systemd/system/echo@.service\n`);
  utimesSync(join(root, "var/lib/dpkg/status"), stamp, stamp);
}

test("compares a listener's package with Debian's own fixed versions, and ranks what is exploited first", async () => {
  const network = await makeWatchedNetwork();
  const { defender, machine, writeSystem, startServer } = network;
  await defender.serve(7007);
  install(network, "1:2.0-1+deb12u2", 1);
  writeSystem("etc/os-release", 'ID=debian\nVERSION_CODENAME="bookworm"\n');
  const server = await startServer();
  const coverage = () => server.get(`${PORTS}/vulnerabilities/coverage`);
  const found = async () =>
    (await server.get(`${PORTS}/vulnerabilities`)).map(
      ({ cveId, severity, patchAvailable, exploitAvailable }) =>
        `${cveId} ${severity} ${patchAvailable} ${exploitAvailable}`,
    );
  expect((await coverage()).notChecked).toMatch(/No advisories are loaded/);

  await machine.run("update", "--from", machine.write("tracker.json", TRACKER));
  expect(await found()).toEqual([
    "CVE-2000-0003 medium true null",
    "CVE-2000-0004 medium true null",
    "CVE-2000-0007 low false null",
  ]);
  await machine.run("update", "--from", machine.write("exploited.json", EXPLOITED));
  expect(await found()).toEqual([
    "CVE-2000-0004 critical true true",
    "CVE-2000-0003 medium true false",
    "CVE-2000-0007 low false false",
  ]);
  expect((await server.get(`${PORTS}/vulnerabilities`))[0]).toMatchObject({
    port: 7007,
    service: "echo-server",
    version: "1:2.0-1+deb12u2",
  });
  await expect
    .poll(() => alertsOn(server, "echo-server"))
    .toMatchObject([{ severity: "critical", title: "echo-server has 2 known flaws" }]);

  install(network, "1:2.0-1+deb12u10", 2);
  await defender.serve(7008);
  expect(await found()).toEqual(["CVE-2000-0007 low false false"]);
  await expect.poll(() => alertsOn(server, "echo-server")).toEqual([]);

  install(network, "1:3.0-1~bpo12+1", 3);
  expect(await coverage()).toMatchObject({
    checkedPackages: 0,
    unchecked: expect.arrayContaining([expect.objectContaining({ port: "7007/tcp" })]),
  });
  writeSystem("etc/os-release", "ID=debian\nVERSION_CODENAME=buster\n");
  install(network, "1:1.0-1", 4);
  expect((await coverage()).notChecked).toMatch(/do not cover Debian buster/);
  writeSystem("etc/os-release", "ID=ubuntu\nID_LIKE=debian\nVERSION_CODENAME=noble\n");
  install(network, "1:1.0-1", 5);
  expect((await coverage()).notChecked).toMatch(/only on Debian/);

  const hidden = filePatternsOf({ program: null, service: "echo@main.service" });
  expect(await debianPackageWith(hidden, network.root)).toEqual({
    name: "echo-server",
    source: "echo",
    version: "1:1.0-1",
  });
});

test("reads the tracker however it was saved, and keeps the last good copy when one is cut short", async () => {
  const machine = makeMachine();
  const load = async (content) =>
    (await machine.run("update", "--from", machine.write("tracker.json", content))).stdout;
  const windows = `\ufeff${TRACKER.replaceAll("\n", "\r\n")}\r\n\r\n`;
  for (const content of [TRACKER, windows, Buffer.from(windows, "utf16le")])
    expect(await load(content)).toContain("7 entries loaded");
  expect(await load(TRACKER.slice(0, -200))).toContain("not complete, valid JSON");
  const server = await machine.start();
  const feeds = (await server.get("/api/feeds")).filter(({ host }) => host === null);
  expect(feeds).toMatchObject([{ kind: "advisories", entries: 7 }]);
});

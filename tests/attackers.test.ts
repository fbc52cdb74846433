import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { createServer } from "node:http";
import { gzipSync } from "node:zlib";
import { describe, expect, it, onTestFinished } from "vitest";
import { guesses, logged, wrongPassword } from "../src/protections/attackers/logins/logins.fixture.ts";
import { loginsRecorded, loginsWatched, storedNumber, withLoginLog } from "./support/login-log.ts";
import { makeMachine } from "./support/machine.ts";

describe("cyd logins check", () => {
  it("lists each address singly with its lines, also from a rotated and packed log", async () => {
    const machine = makeMachine();
    const log = `${logged("Server listening on :: port 22.")}\n${guesses("2001:db8::a", 2)}${guesses("2001:db8::b", 1)}`;
    for (const content of [log, gzipSync(log), `\ufeff${log.replaceAll("\n", "\r\n")}`]) {
      expect(await machine.json("logins", "check", machine.write("auth.log", content))).toMatchObject({
        exitCode: 1,
        output: {
          lines: 4,
          failures: 3,
          sources: [
            { address: "2001:db8::a", failures: 2 },
            { address: "2001:db8::b", failures: 1 },
          ],
          events: [{ line: 2 }, { line: 3 }, { line: 4, address: "2001:db8::b" }],
        },
      });
    }
  });

  it("tells a quiet log from one that says nothing", async () => {
    const { run, write } = makeMachine();
    const check = (content) => run("logins", "check", write("auth.log", content));
    expect((await check(logged("Server listening on :: port 22."))).exitCode).toBe(0);
    for (const content of ["", logged("session opened", "CRON[4]")])
      expect(await check(content)).toMatchObject({ exitCode: 2, stdout: expect.stringMatching(/^Not watching/) });
    expect(await run("logins", "check", "missing.log")).toMatchObject({
      exitCode: 2,
      stderr: "cyd: missing.log could not be read: it does not exist.",
    });
  });
});

describe("address lists", () => {
  it("are shown by cyd feeds check, and not loaded", async () => {
    const { json, write } = makeMachine();
    expect(await json("feeds", "check", write("list.txt", "192.0.2.9/29\n10.1.1.1\n192.0.2.10\n"))).toMatchObject({
      exitCode: 0,
      output: { entries: ["192.0.2.8/29"], skipped: [{ line: 2, reason: expect.stringContaining("private") }] },
    });
    expect((await json("feeds", "list")).output.filter(({ entries }) => entries !== null)).toEqual([]);
  });

  it("keep their last good content when the server answers a page, or nothing", async () => {
    let body = "192.0.2.1\n192.0.2.2\n";
    const publisher = createServer((_request, response) => response.end(body)).listen(0, "127.0.0.1");
    onTestFinished(() => publisher.close());
    await once(publisher, "listening");
    const server = await makeMachine().start();
    for (const { id } of await server.get("/api/feeds"))
      await server.call(`PATCH /api/feeds/${id}`, { enabled: false });
    const url = `http://127.0.0.1:${publisher.address().port}/list`;
    await server.call("POST /api/feeds", { name: "Mine", kind: "addresses", url });
    expect((await server.get("/api/feeds")).filter(({ enabled }) => enabled)).toMatchObject([{ name: "Mine" }]);

    const update = async () => (await server.call("POST /api/feeds/update")).body;
    expect(await update()).toMatchObject([{ outcome: "updated" }]);
    for (body of ["<html><body>Slow down,\n192.0.2.77\n</body></html>", ""]) {
      expect(await update()).toMatchObject([{ outcome: "failed" }]);
      expect((await server.get("/api/feeds")).at(-1)).toMatchObject({ name: "Mine", entries: 2 });
    }
  });
});

describe("without the helper", () => {
  it("says what it cannot see, and reports no zero for it", async () => {
    const server = await makeMachine().start();
    const details = async () => (await server.get("/api/ip-scanner/status")).checks.map(({ detail }) => detail);
    await expect.poll(details).toContainEqual(expect.stringMatching(/^Not watching: there is no log/));
    expect((await server.call("POST /api/ip-scanner/start")).body).toEqual({
      totalScanned: null,
      threatsDetected: null,
      autoBlocked: 0,
      threats: [],
    });
    expect(await server.get("/api/threat-reflection/stats")).toMatchObject({ total: 0, successRate: null });
  });

  it("reports a guesser and a listed address, and claims no block", async () => {
    const machine = makeMachine();
    const log = withLoginLog(machine);
    await machine.run("update", "--from", machine.write("hostile.txt", "198.51.100.0/24\n"));
    const server = await machine.start();
    await loginsWatched(server);
    appendFileSync(log, guesses("192.0.2.50", 4) + guesses("192.0.2.51", 5) + guesses("198.51.100.7", 1));

    const contacts = async () =>
      Object.fromEntries((await server.get("/api/malicious-contacts")).map((one) => [one.id, one]));
    const unblocked = { blocked: false, description: expect.stringContaining("It was not blocked") };
    await expect.poll(contacts).toEqual({
      "192.0.2.51": expect.objectContaining({ ...unblocked, attackTypes: ["brute_force"], attackCount: 5 }),
      "198.51.100.7": expect.objectContaining({ ...unblocked, attackTypes: ["listed_address"] }),
    });
    expect((await server.call("POST /api/ip-scanner/start")).body).toMatchObject({
      totalScanned: 3,
      threatsDetected: 2,
    });
    expect((await server.call("POST /api/malicious-contacts/192.0.2.51/block")).status).toBe(503);
    const reflection = { attackType: "credential_theft", attackerId: "192.0.2.51" };
    expect((await server.call("POST /api/threat-reflection/manual", reflection)).status).toBe(503);
    expect(await server.get("/api/threat-reflection/reports")).toEqual([]);
  });

  it("names the cause of a bad request", async () => {
    const { call } = await makeMachine().start();
    expect(
      await call("POST /api/malicious-contacts/manual-block", { ip: "192.0.2.010", reason: "test" }),
    ).toMatchObject({
      status: 400,
      body: { message: expect.stringMatching(/^Invalid IP address format: a leading zero/) },
    });
    expect((await call("POST /api/malicious-contacts/nobody/block")).status).toBe(404);
    expect((await call("GET /api/threat-reflection/reports/..%2Ftoken")).status).toBe(404);
  });

  it("stays bounded under guesses from hundreds of networks", async () => {
    const machine = makeMachine();
    const log = withLoginLog(machine);
    const server = await machine.start();
    await loginsWatched(server);
    const flood = Array.from({ length: 800 }, (_, index) => guesses(`2001:db8:${(index + 1).toString(16)}::1`, 5));
    appendFileSync(log, `${flood.join("")}${logged(wrongPassword("192.0.2.1"))}\n`);

    await loginsRecorded(machine, 4001);
    const number = (sql) => storedNumber(machine, sql);
    expect(
      number(
        "SELECT max(rows) FROM (SELECT count(*) AS rows FROM events WHERE kind = 'login-failure' GROUP BY minute)",
      ),
    ).toBe(101);
    expect((await server.get("/api/malicious-contacts/stats")).total).toBe(500);
    expect(number("SELECT count(*) FROM findings WHERE report ->> 'fault' = 'flood'")).toBe(1);
  });
});

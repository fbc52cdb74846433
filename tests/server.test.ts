import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { routes } from "../src/contract/routes.ts";
import { connect } from "../src/store/database.ts";
import { makeMachine } from "./support/machine.ts";
import { EICAR } from "./support/samples.ts";
import { listen } from "./support/stream.ts";

test("a second start points to the first, and a start after a crash takes over", async () => {
  const { start, json } = makeMachine();
  const first = await start();
  for (const command of ["start", "open"]) {
    expect(await json(command, "--no-open")).toMatchObject({ exitCode: 0, output: { url: first.url, pid: first.pid } });
  }
  expect((await json("status")).output).toMatchObject({
    running: true,
    url: first.url,
    isProtected: false,
    lastScan: null,
  });
  await first.stop("SIGKILL");
  expect((await json("open")).exitCode).toBe(2);
  const { output } = await json("status");
  expect([output.running, output.protections.find(({ id }) => id === "realtime").state]).toEqual([
    false,
    "unavailable",
  ]);
  expect((await (await start()).get("/api/about")).role).toBe("owner");
});

test("a database from a newer version is refused untouched", async () => {
  const { run, state } = makeMachine();
  await run("journal");
  const path = join(state, "cyd.db");
  const database = connect(path);
  database.pragma("user_version = 999");
  database.close();
  const before = readFileSync(path);
  for (const args of [["start", "--no-open"], ["scan", "."], ["journal"]]) {
    expect(await run(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(/newer version/) });
  }
  expect(readFileSync(path).equals(before)).toBe(true);
});

test("a mistaken command line exits 2 and names the cause", async () => {
  const { run } = makeMachine();
  const other = createServer().listen(0, "127.0.0.1");
  onTestFinished(() => void other.close());
  await new Promise((resolve) => other.once("listening", resolve));
  const cases = [
    [["start", "--port", "high"], /--port takes a whole number/],
    [["start", "--port", String(other.address().port)], /another program is using it/],
    [["scan"], /missing required argument/],
    [["nonesuch"], /unknown command/],
    [["undo", "0"], /no entry 0/],
  ];
  for (const [args, cause] of cases)
    expect(await run(...args)).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(cause) });
  expect(await run("--version")).toMatchObject({
    exitCode: 0,
    stdout: JSON.parse(readFileSync("package.json", "utf8")).version,
  });
});

test("OpenAPI describes every call, and every call that only reads answers on an empty database", async () => {
  const server = await makeMachine().start();
  const { paths } = await server.get("/api/openapi.json");
  const failures = [];
  for (const call of Object.keys(routes)) {
    const [method, path] = call.split(" ");
    expect(paths[path]?.[method.toLowerCase()]?.responses, call).toHaveProperty("200");
    if (method !== "GET" || path.includes("{")) continue;
    const response = await fetch(server.url + path);
    // 400 is a call that needs a query, 404 a download with nothing in it, and 503 a protection that cannot run here.
    if (![200, 400, 404, 503].includes(response.status)) failures.push(`${call}: ${await response.text()}`);
  }
  expect(failures).toEqual([]);
});

test("errors are a code and a message that names the cause", async () => {
  const { call, url } = await makeMachine().start();
  const error = (status, code, cause) => ({ status, body: { code, message: expect.stringMatching(cause) } });
  expect(await call("POST /api/scan-settings", { autoScan: "yes" })).toEqual(
    error(400, "bad_input", /autoScan.*boolean/),
  );
  expect(await call("POST /api/scan-settings", { watchedFolders: ["~/missing"] })).toEqual(
    error(400, "bad_input", /does not exist/),
  );
  expect(await call("POST /api/polymorphic-antivirus/quarantine")).toEqual(error(400, "bad_input", /threatId/));
  expect(await call("GET /api/journal?limit=0")).toEqual(error(400, "bad_input", /limit/));
  expect(await call("PATCH /api/security-alerts/0/dismiss")).toEqual(error(404, "not_found", /no finding/));
  expect(await call("GET /api/nonesuch")).toEqual(error(404, "not_found", /nonesuch/));
  const post = async (body) =>
    (await fetch(`${url}/api/scan-settings`, { method: "POST", headers: { "content-type": "application/json" }, body }))
      .status;
  expect([
    await post("{"),
    await post(""),
    await post('\ufeff{"autoScan":false}\r\n'),
    await post(`"${"x".repeat(9e6)}"`).catch(() => 413),
  ]).toEqual([400, 200, 200, 413]);
});

test("settings keep what is not named, survive a restart, and can be reset", async () => {
  const { start } = makeMachine();
  const first = await start();
  const defaults = await first.get("/api/scan-settings");
  expect(defaults).toMatchObject({
    autoRemediation: true,
    autoQuarantine: true,
    autoDisableRiskyApps: false,
    autoBlockSuspiciousConnections: true,
    autoDeleteMaliciousFiles: false,
    notifyOnAction: true,
    savedAt: null,
  });
  await first.call("POST /api/scan-settings", { autoQuarantine: false });
  await first.stop();
  const second = await start();
  expect(await second.get("/api/scan-settings")).toEqual({
    ...defaults,
    autoQuarantine: false,
    savedAt: expect.any(String),
  });
  expect((await second.call("POST /api/scan-settings/reset")).body.autoQuarantine).toBe(true);
});

test("the stream tells of what a command did, and its notices obey the settings", async () => {
  const { start, write, run } = makeMachine();
  const server = await start();
  const events = await listen(server.url);
  await run("scan", write("first", EICAR));
  await expect.poll(() => events.changed.flatMap(({ topics }) => topics)).toContain("findings");
  const scan = (name) =>
    server.call("POST /api/polymorphic-antivirus/scan", { path: write(name, EICAR), autoQuarantine: true });
  await scan("second");
  await expect.poll(() => events.notice.map(({ kind }) => kind).sort()).toEqual(["action", "scan", "threat"]);
  await server.call("POST /api/scan-settings", { threatAlerts: false, notifyOnAction: false });
  await scan("third");
  await expect.poll(() => events.notice.slice(3).map(({ kind }) => kind)).toEqual(["scan"]);
});

import { appendFileSync, chmodSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loginsWatched, withLoginLog } from "../../../tests/support/login-log.ts";
import { makeMachine } from "../../../tests/support/machine.ts";
import { EICAR } from "../../../tests/support/samples.ts";
import { guesses } from "../attackers/logins/logins.fixture.ts";
import { holdOpen, machineWithCamera } from "../privacy/privacy.fixture.ts";
import { decoysIn, deriveDecoy } from "./derivation.ts";

const API = "/api/credential-spoofing";
const alerts = (server) => expect.poll(() => server.get("/api/security-alerts"));

test("a decoy of any generation is recognised, and neither an altered one nor another computer's", () => {
  const origins = fc.record({
    issuedAt: fc.nat(2 ** 32 - 1).map((seconds) => seconds * 1000),
    rotation: fc.nat(0xffff),
    index: fc.nat(0xffff),
  });
  fc.assert(
    fc.property(origins, fc.integer({ min: 4, max: 29 }), (origin, at) => {
      const { username, password, macAddress } = deriveDecoy("secret", origin);
      expect(decoysIn("secret", `x${username.toUpperCase()}:${password}@host`)).toEqual([origin]);
      expect(decoysIn("secret", password)).toEqual([origin]);
      expect(decoysIn("other", username)).toEqual([]);
      expect(
        decoysIn("secret", username.slice(0, at) + (username[at] === "0" ? "1" : "0") + username.slice(at + 1)),
      ).toEqual([]);
      expect(macAddress).toMatch(/^.[26ae](:[0-9a-f]{2}){5}$/);
    }),
  );
});

test("our own scans do not trip the files, another program does, and removing them leaves nothing", async () => {
  const machine = machineWithCamera();
  const before = readdirSync(machine.home);
  const server = await machine.start();
  await server.call(`POST ${API}/files`);
  const [first, second] = (await server.get(`${API}/status`)).files.map(({ path }) => path);
  // Once this is seen the watch is known to be running, and a later open proves that the ones before were handled.
  const stop = holdOpen(first);
  await alerts(server).toMatchObject([{ subject: { name: first } }]);
  await stop();

  expect((await machine.run("scan", machine.home, "--no-cache", "--deep")).exitCode).toBe(0);
  await server.call("POST /api/scan/full");
  await expect.poll(async () => (await server.get("/api/scan-results/latest")).status).toBe("completed");
  holdOpen(second);
  await alerts(server).toMatchObject([
    { subject: { name: second }, evidence: [{}, { value: expect.stringContaining("/tail (process") }] },
    { subject: { name: first } },
  ]);

  await server.call(`DELETE ${API}/files`);
  expect(readdirSync(machine.home)).toEqual(before);
});

test("never writes over or removes a file of the owner's, and scans a decoy that was changed", async () => {
  const machine = makeMachine();
  const own = machine.write(".netrc.old", "mine");
  const server = await machine.start();
  expect((await server.call(`POST ${API}/files`)).body.receipt).toMatch(
    /^2 decoy files.*a file of yours has that name/,
  );
  const changed = join(machine.home, ".passwords.csv");
  writeFileSync(changed, EICAR);
  chmodSync(join(machine.home, ".git-credentials.old"), 0o644);
  expect((await machine.json("scan", machine.home)).output.files).toMatchObject([{ path: changed, verdict: "threat" }]);
  expect((await server.call(`DELETE ${API}/files`)).body.receipt).toMatch(
    /^1 decoy file is gone.*passwords.csv was written to/,
  );
  expect([readFileSync(own, "utf8"), readFileSync(changed, "utf8")]).toEqual(["mine", EICAR]);
});

test("a decoy tried as an SSH login names the file that it leaked from", async () => {
  const machine = makeMachine();
  const log = withLoginLog(machine);
  const server = await machine.start();
  await server.call(`POST ${API}/files`);
  await loginsWatched(server);
  const [, user] = /login (\S+)/.exec(readFileSync(join(machine.home, ".netrc.old"), "utf8"));
  appendFileSync(log, guesses("203.0.113.9", 1, `invalid user ${user}`));
  await alerts(server).toContainEqual(
    expect.objectContaining({
      severity: "critical",
      description: expect.stringMatching(/SSH login from 203.0.113.9.*~\/.netrc.old/),
    }),
  );
});

test("rotates on request, keeps its mode over a restart, and still knows an old decoy", async () => {
  const machine = makeMachine();
  const first = await machine.start();
  const old = await first.get(`${API}/decoys?count=3`);
  expect((await first.call(`POST ${API}/activate-advanced`)).body).toMatchObject({
    totalDecoys: 15_000,
    rotationSeconds: 15,
  });
  await first.call(`POST ${API}/force-rotate`);
  await first.stop();
  const server = await machine.start();
  expect(await server.get(`${API}/status`)).toMatchObject({ totalDecoys: 15_000, tripped: 0 });
  const passwords = [...old, ...(await server.get(`${API}/decoys?count=1000`))].map(({ password }) => password);
  expect(new Set(passwords).size).toBe(1003);
  expect((await server.call(`POST ${API}/check`, { text: `I know it: ${old[2].password}!` })).body).toHaveLength(1);
  expect((await server.call(`POST ${API}/check`, { text: `pw_${"0".repeat(26)}` })).body).toEqual([]);
  expect((await server.call(`GET ${API}/decoys?count=-1`)).status).toBe(400);
});

test("a read while the server was stopped is reported at the next start", async () => {
  const machine = makeMachine();
  const first = await machine.start();
  await first.call(`POST ${API}/files`);
  await first.stop();
  const path = join(machine.home, ".passwords.csv");
  const { atimeMs } = statSync(path);
  readFileSync(path);
  const server = await machine.start();
  // A disk mounted with noatime keeps no trace, and then nothing may be claimed.
  await alerts(server).toMatchObject(statSync(path).atimeMs > atimeMs ? [{ subject: { name: path } }] : []);
});

import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, test } from "vitest";
import { makeMachine } from "./support/machine.ts";
import { EICAR } from "./support/samples.ts";

const CONTENT = Buffer.concat([Buffer.from(EICAR), randomBytes(600_000)]);
/** Every step of a move is followed by one of these, so killing at each in turn visits every state that it passes through. */
const STEPS = ["fsync", "rename", "link", "unlink"];

/** Runs the command until it is about to make its `count`th call of `step`. Answers whether it got that far. */
async function killedAt({ command, env }, step, count, args) {
  const calls = `?${step},?${step}at,?${step}at2`;
  const { signal } = await execa(
    "strace",
    ["-o", "/dev/null", "-e", `trace=${calls}`, "-e", `inject=${calls}:signal=KILL:when=${count}`, ...command, ...args],
    { env, reject: false },
  );
  return signal === "SIGKILL";
}

/** After recovery the file is in exactly one place, whole, and the journal says which. Answers its id if that is the vault. */
async function settled({ json, home, state }, path) {
  const journal = (await json("journal")).output;
  const stored = existsSync(join(state, "vault")) ? readdirSync(join(state, "vault")) : [];
  const inForce = journal
    .filter(({ kind, status }) => kind === "quarantine-file" && status === "completed")
    .map(({ id }) => id);
  expect(journal.filter(({ status }) => status === "running")).toEqual([]);
  expect(stored).toEqual(inForce.map((id) => `${id}.vault`));
  expect(readdirSync(join(home, "Downloads"))).toEqual(stored.length === 1 ? [] : ["test.com"]);
  if (stored.length === 0) expect(readFileSync(path).equals(CONTENT)).toBe(true);
  return inForce[0];
}

test.each(["quarantine", "restore"])(
  "a kill at any step of %s leaves the original or the vault's copy whole",
  async (operation) => {
    const machine = makeMachine();
    const path = machine.write("Downloads/test.com", CONTENT);
    let id = (await machine.json("scan", path, "--quarantine")).output.files[0].vaultId;
    const outcomes = new Set();
    for (const step of STEPS) {
      for (let count = 1, killed = true; killed; count++) {
        if (operation === "quarantine" && id) await machine.run("quarantine", "restore", id);
        const { output: journal } = await machine.json("journal");
        // Undoing the last restore quarantines the file again.
        const back = [
          "undo",
          journal.find(({ kind, status }) => kind === "restore-file" && status === "completed")?.id,
        ];
        if (operation === "restore") id ??= (await machine.json(...back)).output.id;
        killed = await killedAt(machine, step, count, operation === "restore" ? ["quarantine", "restore", id] : back);
        id = await settled(machine, path);
        if (killed) outcomes.add(id ? "in the vault" : "in place");
      }
    }
    expect([...outcomes].sort()).toEqual(["in place", "in the vault"]);
  },
  600_000,
);

/** Runs the command in a mount namespace in which `folder` is a disk too small for the file. */
function onSmallDisk({ command, env }, folder, args) {
  mkdirSync(folder, { recursive: true });
  const script = 'mount -t tmpfs -o size=256k none "$0" && "$@"; echo "left: $(ls -A "$0")"';
  return execa("unshare", ["-Urm", "sh", "-c", script, folder, ...command, ...args], { env, all: true, reject: false });
}

test("keeps the original when the disk fills during quarantine", async () => {
  const machine = makeMachine();
  const path = machine.write("Downloads/test.com", CONTENT);
  const { all } = await onSmallDisk(machine, join(machine.state, "vault"), ["scan", path, "--quarantine"]);
  expect(all).toMatch(/the disk is full.*left: $/s);
  expect(await settled(machine, path)).toBeUndefined();
});

test("keeps the vault's copy when the disk fills during restore", async () => {
  const machine = makeMachine();
  const path = machine.write("Downloads/test.com", CONTENT);
  const { vaultId } = (await machine.json("scan", path, "--quarantine")).output.files[0];
  const { all } = await onSmallDisk(machine, join(machine.home, "Downloads"), ["quarantine", "restore", vaultId]);
  expect(all).toMatch(/the disk is full.*left: $/s);
  expect(await settled(machine, path)).toBe(vaultId);
  await machine.run("quarantine", "restore", vaultId);
  expect(await settled(machine, path)).toBeUndefined();
});

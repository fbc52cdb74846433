import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../../tests/support/machine.ts";
import { cgroupOfItsOwn } from "./own-cgroup.ts";

test.each([
  [["/usr/bin/sync", "/usr/bin/sync"], "app.slice/sync.scope"],
  [["/usr/bin/bash", "/usr/bin/sync"], null],
  [[], null],
])("a program in a cgroup that runs %j has %s to itself", (members, own) => {
  const root = scratchFolder();
  const cgroup = "/app.slice/sync.scope";
  mkdirSync(join(root, "sys/fs/cgroup", cgroup), { recursive: true });
  const pids = members.map((path, index) => {
    const pid = process.pid + 1 + index;
    mkdirSync(join(root, `proc/${pid}`), { recursive: true });
    symlinkSync(path, join(root, `proc/${pid}/exe`));
    return pid;
  });
  writeFileSync(join(root, "sys/fs/cgroup", cgroup, "cgroup.procs"), pids.join("\n"));
  expect(cgroupOfItsOwn({ pid: 1, name: "sync", path: "/usr/bin/sync", cgroup }, root)).toBe(own);
});

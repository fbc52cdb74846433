import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "../../tests/support/machine.ts";
import { Disk, Unseen } from "./disk.ts";
import { isWithin } from "./paths.ts";

const pathOf = fc
  .array(fc.constantFrom("a", "b", "c", "..", ".", "", "etc"), { minLength: 1, maxLength: 6 })
  .map((names) => `${names.join("/")}/.`);

test("whatever the links and the path, the system never follows what is located out of the root", () => {
  fc.assert(
    fc.property(fc.tuple(pathOf, pathOf, pathOf), pathOf, (targets, path) => {
      const root = scratchFolder();
      mkdirSync(join(root, "etc"));
      for (const [index, name] of ["a", "b", "etc/c"].entries()) symlinkSync(targets[index], join(root, name));
      const disk = new Disk(root);
      try {
        expect(isWithin(disk.has(path) ? realpathSync(disk.locate(path)) : disk.locate(path), root)).toBe(true);
      } catch (error) {
        if (!(error instanceof Unseen)) throw error;
        expect(error.message).toContain("loop");
      }
    }),
  );
});

test("a wildcard skips hidden names and takes other characters as they are", () => {
  const root = scratchFolder();
  for (const name of ["b+.conf", "bb.conf", ".b.conf", "bxconf"]) writeFileSync(join(root, name), "");
  expect(new Disk(root).glob("/*.conf")).toEqual(["/b+.conf", "/bb.conf"]);
  expect(new Disk(root).glob("/b+*")).toEqual(["/b+.conf"]);
});

import { existsSync, readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { makeMachine } from "./support/machine.ts";
import { rar4Of, rar5Of } from "./support/rar.ts";
import { EICAR, packed, zipOf } from "./support/samples.ts";

const CONTROL = "Package: sample\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: none\n";

const PACKERS = {
  zip: 'zip -qr "$out" .',
  tar: 'tar cf "$out" .',
  "old tar": 'tar --format=v7 -cf "$out" .',
  gz: 'gzip -c folder/member > "$out"',
  bz2: 'bzip2 -c folder/member > "$out"',
  xz: 'xz -9 -c folder/member > "$out"',
  "tar.xz": 'tar cJf "$out" .',
  "7z": '7zz a -t7z "$out" .',
  cab: 'gcab -cz "$out" notes folder/member',
  iso: 'genisoimage -quiet -R -o "$out" .',
  udf: 'genisoimage -quiet -udf -o "$out" .',
  deb: `mkdir -m 755 DEBIAN; printf '${CONTROL}' > DEBIAN/control; dpkg-deb -b . "$out"`,
  "zip after a picture": 'zip -qr ../a.zip .; (printf GIF89a; cat ../a.zip) > "$out"',
  "tar with links": 'ln -s /etc/passwd link; ln notes twin; mkfifo pipe; tar cf "$out" .',
};

const everyFormat = (member) => ({
  ...Object.fromEntries(
    Object.entries(PACKERS).map(([name, script]) => [
      name,
      packed(script, { notes: "notes ".repeat(99), "folder/member": member }),
    ]),
  ),
  rar4: rar4Of("member", member),
  rar5: rar5Of("member", member),
});

/** Scans archives that are all named as if they were plain data. */
async function scanned(archives, ...flags) {
  const machine = makeMachine();
  for (const [name, content] of Object.entries(archives)) machine.write(`files/${name}.dat`, content);
  const { output, exitCode } = await machine.json("scan", "files", ...flags);
  const byName = Object.fromEntries(output.files.map((file) => [basename(file.path, ".dat"), file]));
  return { ...machine, byName, summary: output.summary, exitCode };
}

const all = (archives, expected) => Object.fromEntries(Object.keys(archives).map((name) => [name, expected]));
const incomplete = (reason) => ({ verdict: "incomplete", reason: expect.stringMatching(reason) });

test("finds a member of every format, by content and not by extension", async () => {
  const archives = everyFormat(EICAR);
  expect((await scanned(archives)).byName).toMatchObject(
    all(archives, { verdict: "threat", reason: null, threats: [{ name: "EICAR_Test_File" }] }),
  );
});

test("calls a harmless archive of every format clean", async () => {
  const archives = everyFormat("harmless");
  const { byName, summary } = await scanned(archives);
  expect([byName, summary.clean]).toEqual([{}, Object.keys(archives).length]);
});

test("never calls an archive that is cut short clean", async () => {
  const { "zip after a picture": _, ...whole } = everyFormat("harmless words that take up some room");
  // Tars and disc images end in padding, so they are cut within their first members.
  const keep = (name, { length }) =>
    ({ tar: 1300, "old tar": 1300, "tar with links": 1300, iso: 45_000, udf: 500_000 })[name] ??
    Math.floor(length * 0.7);
  const cut = Object.fromEntries(
    Object.entries(whole).map(([name, bytes]) => [name, bytes.subarray(0, keep(name, bytes))]),
  );
  const { byName, exitCode } = await scanned(cut);
  expect([byName, exitCode]).toMatchObject([all(cut, incomplete(/cut short/)), 2]);
});

test("follows archives within archives, and says where the threat is", async () => {
  const inner = packed('7zz a -t7z "$out" .', { "test.com": EICAR });
  const { byName } = await scanned({
    nested: zipOf({ "backup.tar.gz": packed('tar czf "$out" inner.7z', { "inner.7z": inner }) }),
  });
  expect(byName.nested.threats).toMatchObject([{ member: "backup.tar.gz > backup.tar > inner.7z > test.com" }]);
});

test("an encrypted archive is not fully checked, but a threat beside the encrypted member is found", async () => {
  const secret = { secret: "words ".repeat(50) };
  const archives = {
    zip: packed('zip -q -P word "$out" secret', secret),
    aes: packed('7zz a -tzip -mem=AES256 -pword "$out" .', secret),
    "7z": packed('7zz a -t7z -pword "$out" .', secret),
    "7z with hidden names": packed('7zz a -t7z -pword -mhe "$out" .', secret),
  };
  const mixed = packed('zip -q -P word "$out" secret; zip -q "$out" test', { ...secret, test: EICAR });
  const { byName } = await scanned({ ...archives, inside: zipOf({ "a.zip": archives.zip }), mixed });
  expect(byName).toMatchObject({
    ...all(archives, incomplete(/encrypted/)),
    inside: incomplete(/in a.zip: It is encrypted/),
    mixed: { verdict: "threat" },
  });
});

test("past the limit on depth or ratio it is not fully checked, and a deep scan goes further", async () => {
  const nested = Array.from({ length: 9 }).reduce((bytes) => gzipSync(bytes), Buffer.from(EICAR));
  const archives = { nested, bomb: gzipSync(Buffer.alloc(40 * 2 ** 20)) };
  expect((await scanned(archives)).byName).toMatchObject({
    nested: incomplete(/depth limit of 8/),
    bomb: incomplete(/compression ratio/),
  });
  expect((await scanned(archives, "--deep")).summary).toMatchObject({ threats: 1, clean: 1 });
});

test("members are never unpacked to their own paths, whatever they are called", async () => {
  const renamed = (to) => packed(`tar -P --transform 's|.*|${to}|' -cf "$out" member`, { member: EICAR });
  const archives = {
    climbing: renamed("../../escaped"),
    forging: renamed("x\\n- y\\nERROR: Wrong password"),
    dashed: renamed("- "),
  };
  const { byName, root, home, state } = await scanned(archives);
  expect(byName).toMatchObject(all(archives, { verdict: "threat", reason: null }));
  expect([root, home, state].some((folder) => existsSync(join(folder, "escaped")))).toBe(false);
  expect(readdirSync(join(state, "tmp"))).toEqual([]);
});

test("one worker gets through hundreds of archives", async () => {
  const archives = Object.fromEntries(Array.from({ length: 700 }, (_, number) => [number, gzipSync(`note ${number}`)]));
  expect((await scanned(archives)).summary).toMatchObject({ clean: 700, incomplete: 0 });
});

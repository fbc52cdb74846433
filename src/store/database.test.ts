import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder } from "../../tests/support/machine.ts";
import { openDatabase, versionOf } from "./database.ts";

const FIRST = "CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')";

test("applies only the migrations that a database lacks, and none of them if one fails", () => {
  const path = join(scratchFolder(), "test.db");
  const second = "ALTER TABLE notes ADD COLUMN colour TEXT";
  openDatabase(path, [FIRST]).close();
  expect(() => openDatabase(path, [FIRST, second, "NOT SQL"])).toThrow(/syntax/);
  const database = openDatabase(path, [FIRST, second]);
  expect([versionOf(database), database.prepare("SELECT * FROM notes").all()]).toEqual([
    2,
    [{ text: "kept", colour: null }],
  ]);
  database.close();
});

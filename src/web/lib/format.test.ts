import { expect, test } from "vitest";
import { fileName, formatAge, formatBytes, formatDuration, formatPercent } from "./format.ts";

test.each([
  [-5, "Just now"],
  [0.99, "Just now"],
  [1, "1 minute ago"],
  [59.9, "59 minutes ago"],
  [60, "1 hour ago"],
  [1439, "23 hours ago"],
  [1440, "1 day ago"],
  [4320, "3 days ago"],
])("an age of %d minutes reads %s", (minutes, text) => {
  expect(formatAge(new Date(0).toISOString(), minutes * 60_000)).toBe(text);
});

test("only the whole is 100%", () => {
  expect([99.96, 100, 0.29 * 100].map(formatPercent)).toEqual(["99%", "100%", "29%"]);
});

test("sizes step by 1024, and durations never show 60 seconds", () => {
  expect([0, 999, 1024, 3 * 1024 ** 3].map(formatBytes)).toEqual(["0 B", "999 B", "1 KB", "3 GB"]);
  expect([999, 59_600, 3_660_000].map(formatDuration)).toEqual(["under 1 s", "1 min", "1 h 1 min"]);
});

test("a backslash separates folders only in a Windows path", () => {
  expect(["/home/a/b\\c.exe", "C:\\Users\\a\\c.exe"].map(fileName)).toEqual(["b\\c.exe", "c.exe"]);
});

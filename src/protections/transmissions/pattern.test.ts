import fc from "fast-check";
import { expect, test } from "vitest";
import { CydError } from "../../core/errors.ts";
import { matches, parsePattern, patternText } from "./pattern.ts";

test.each([
  [" 203.0.113.9/24 ", "203.0.113.0/24"],
  ["2001:DB8::1", "2001:db8::1"],
  ["25", "port:25"],
  ["PORT 25", "port:25"],
  ["Program: Web Content", "program:Web Content"],
])("reads %j as %s", (typed, canonical) => {
  expect(patternText(parsePattern(typed))).toBe(canonical);
});

test.each([
  ["port:0", /1 to 65535/],
  ["010.0.0.1", /As an address/],
  ["example.com", /Give an address/],
  ["program:", /Give an address/],
])("refuses %j with the reason", (typed, reason) => {
  expect(() => parsePattern(typed)).toThrow(reason);
});

test("any text is either refused as bad input or survives being written and read again", () => {
  const text = fc.tuple(
    fc.constantFrom("", "port:", "program:"),
    fc.oneof(fc.string(), fc.ipV4(), fc.ipV6(), fc.nat(70_000)),
  );
  fc.assert(
    fc.property(text, (parts) => {
      let pattern;
      try {
        pattern = parsePattern(parts.join(""));
      } catch (error) {
        return error instanceof CydError;
      }
      expect(parsePattern(patternText(pattern))).toEqual(pattern);
    }),
  );
});

test("knows a program by its file when the kernel has cut its name, and a port only outbound", () => {
  const traits = {
    remote: "203.0.113.9",
    direction: "inbound",
    port: 25,
    program: "transmission-da",
    path: "/usr/bin/transmission-daemon",
  };
  const hits = ["program:Transmission-Daemon", "program:transmission", "port:25"].map((text) =>
    matches(parsePattern(text), traits),
  );
  expect(hits).toEqual([true, false, false]);
});

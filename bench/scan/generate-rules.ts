import { Seeded } from "./seeded.ts";

// Strings are made of words and machine code that real files are full of, so that near misses cost what they do in life.
const WORDS = (
  "file open read write process thread token user admin shell command server client socket connect send error failed " +
  "create delete update install service system windows module load library memory buffer config password cookie " +
  "host port data payload start stop version debug temp path name registry value string object request response"
).split(" ");
const COMMON_STRINGS = [
  "http://",
  "/bin/sh",
  "GetProcAddress",
  "malloc",
  "Content-Type",
  "password",
  "kernel32.dll",
  "%s/%s",
];
const COMMON_CODE = [
  "48 8b",
  "48 89",
  "e8",
  "ff",
  "00 00",
  "85 c0",
  "74",
  "0f 84",
  "8b 45",
  "c7 45",
  "31 c0",
  "41 54",
  "83 f8",
];
const HEADERS = [
  { test: "uint16(0) == 0x5a4d", bytes: "MZ\0\0" },
  { test: "uint16(0) == 0x5a4d", bytes: "MZ\0\0" },
  { test: "uint32(0) == 0x464c457f", bytes: "\x7fELF" },
  { test: "uint16(0) == 0xcfd0", bytes: "\xd0\xcf\x11\xe0" },
];

interface Made {
  source: string;
  /** Bytes that match it, one character each. */
  sample: string;
}

const bytesOfHex = (hex: string) => Buffer.from(hex.replaceAll(" ", ""), "hex").toString("latin1");

function makePattern(random: Seeded): Made {
  const tag = () => random.some(2, 4, () => random.pick([..."bcdfghjkmpqvwxz0123456789"])).join("");
  // Most strings of public rules are messages, commands and names made of ordinary words. Some hold a made-up one.
  const words = () =>
    random.chance(25)
      ? [...random.some(1, 3, () => random.pick(WORDS)), tag() + tag()]
      : random.some(4, 6, () => random.pick(WORDS));
  const phrase = () => random.shuffled(words()).join(random.pick([" ", "_", "-"]));
  const byte = () => random.between(0, 255).toString(16).padStart(2, "0");
  const code = () => random.some(2, 4, () => `${random.pick(COMMON_CODE)} ${byte()}`).join(" ");
  const [text, kind] = [phrase(), random.between(1, 100)];
  if (kind <= 40) return { source: `"${text}"${random.pick(["", "", " fullword", " nocase"])}`, sample: text };
  if (kind <= 60)
    return {
      source: `"${text}" ${random.pick(["wide", "wide ascii", "wide nocase"])}`,
      sample: [...text, ""].join("\0"),
    };
  if (kind <= 90) {
    const [first, second, third] = [code(), code(), code()];
    return {
      source: `{ ${first} [2-${random.between(4, 16)}] ${second} ?? ${third} }`,
      sample: `${bytesOfHex(first)}..${bytesOfHex(second)}.${bytesOfHex(third)}`,
    };
  }
  const [word, other] = [random.pick(WORDS), random.pick(WORDS)];
  if (kind <= 96) return { source: `/${text}[a-z0-9]{4,12}\\.(exe|dll|php)/`, sample: `${text}abcd.exe` };
  return { source: `/(${word}|${other})\\s?=\\s?[0-9]{2,5};${text}/i`, sample: `${word}=42;${text}` };
}

/** Some public rules hold a string under an unknown key, or an expression with hardly any fixed text. */
function makeAwkward(random: Seeded): string {
  const letters = (count: number) => random.some(count, count, () => random.pick([..."bcdfgjkqvwxz"])).join("");
  return random.chance(50) ? `"${letters(12)}" xor` : `/${letters(3)}[0-9]{4}${letters(3)}/`;
}

function makeRule(random: Seeded, number: number): Made {
  const patterns = random.some(2, 10, () => makePattern(random));
  let condition = random.pick(["all of ($s*)", "any of ($s*)", `${Math.ceil(patterns.length / 2)} of ($s*)`]);
  const strings = patterns.map(({ source }, index) => `$s${index} = ${source}`);
  const samples = patterns.map(({ sample }) => sample);
  if (random.chance(20)) {
    const common = random.pick(COMMON_STRINGS);
    strings.push(`$common = "${common}"`);
    samples.push(common);
    condition = `$common and ${condition}`;
  }
  if (random.chance(1)) {
    strings.push(`$other = ${makeAwkward(random)}`);
    condition = `(${condition} or $other)`;
  }
  const header = random.chance(60) ? random.pick(HEADERS) : null;
  if (header) condition = `${header.test} and filesize < ${random.pick([200, 500, 2000, 8000])}KB and ${condition}`;
  return {
    source: `rule made_up_${number} {\n  meta:\n    score = 75\n  strings:\n    ${strings.join("\n    ")}\n  condition:\n    ${condition}\n}\n`,
    sample: [header?.bytes ?? "", ...samples, ""].join("\n"),
  };
}

/** Rules of the kinds that public sets hold, each with a harmless sample that it matches. */
export function generateRules(count: number): Made[] {
  const random = new Seeded("rules");
  return Array.from({ length: count }, (_, number) => makeRule(random, number));
}

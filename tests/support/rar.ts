import { crc32 } from "node:zlib";

// No free program writes RAR, so these build the simplest archive of each version by hand: one stored member.

function uint(bytes, value) {
  const buffer = Buffer.alloc(bytes);
  buffer.writeUintLE(value, 0, bytes);
  return buffer;
}

export function rar4Of(name, content) {
  const block = (type, flags, ...fields) => {
    const rest = Buffer.concat(fields);
    const header = Buffer.concat([Buffer.of(type), uint(2, flags), uint(2, rest.length + 7), rest]);
    return Buffer.concat([uint(2, crc32(header) & 0xffff), header]);
  };
  const size = uint(4, content.length);
  const file = block(
    0x74,
    0x8000,
    size,
    size,
    Buffer.of(3),
    uint(4, crc32(content)),
    uint(4, 0x50210000),
    Buffer.of(20, 0x30),
    uint(2, name.length),
    uint(4, 0o100644),
    Buffer.from(name),
  );
  return Buffer.concat([
    Buffer.from("Rar!\x1a\x07\0"),
    block(0x73, 0, Buffer.alloc(6)),
    file,
    Buffer.from(content),
    block(0x7b, 0x4000),
  ]);
}

/** For content under 128 bytes, so that every variable-length number is one byte. */
export function rar5Of(name, content) {
  const block = (...fields) => {
    const header = Buffer.of(fields.length, ...fields);
    return Buffer.concat([uint(4, crc32(header)), header]);
  };
  const file = block(
    2,
    2,
    content.length,
    4,
    content.length,
    0,
    ...uint(4, crc32(content)),
    0,
    1,
    name.length,
    ...Buffer.from(name),
  );
  return Buffer.concat([Buffer.from("Rar!\x1a\x07\x01\0"), block(1, 0, 0), file, Buffer.from(content), block(5, 0, 0)]);
}

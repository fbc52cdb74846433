import { createHmac, timingSafeEqual } from "node:crypto";
import { SECOND } from "../../core/units.ts";

/** All that sets one decoy apart. It travels inside the decoy, so none has to be stored to be recognised. */
export interface Origin {
  /** To the second. */
  issuedAt: number;
  /** How many times the owner had forced a rotation. */
  rotation: number;
  index: number;
}

export interface Decoy {
  username: string;
  password: string;
  ipAddress: string;
  macAddress: string;
  wifiSignature: string;
}

const ORIGIN_BYTES = 8;
/** A guess passes once in a million million tries, and the user name stays within the 32 characters that logs keep. */
const TAG_BYTES = 5;
const TOKEN = new RegExp(`(svc|pw)_([0-9a-f]{${2 * (TAG_BYTES + ORIGIN_BYTES)}})`, "gi");

const keyed = (secret: string, purpose: string, data: Buffer) =>
  createHmac("sha256", secret).update(`${purpose}\0`).update(data).digest();
const tagOf = (secret: string, prefix: string, origin: Buffer) => keyed(secret, prefix, origin).subarray(0, TAG_BYTES);

/** Its own inverse. Masking by the tag keeps neighbouring decoys from looking alike. */
function masked(secret: string, tag: Buffer, bytes: Buffer): Buffer {
  const mask = keyed(secret, "mask", tag);
  return Buffer.from(bytes.map((byte, at) => byte ^ mask.readUint8(at)));
}

export function deriveDecoy(secret: string, { issuedAt, rotation, index }: Origin): Decoy {
  const origin = Buffer.alloc(ORIGIN_BYTES);
  origin.writeUint32BE(Math.floor(issuedAt / SECOND));
  origin.writeUint16BE(rotation & 0xffff, 4);
  origin.writeUint16BE(index, 6);
  const token = (prefix: string) => {
    const tag = tagOf(secret, prefix, origin);
    return `${prefix}_${tag.toString("hex")}${masked(secret, tag, origin).toString("hex")}`;
  };
  const looks = keyed(secret, "looks", origin);
  // A locally administered address, and one from a range that is never routed, so that a decoy leads to nobody.
  looks.writeUint8((looks.readUint8(0) & 0xfc) | 0x02);
  return {
    username: token("svc"),
    password: token("pw"),
    macAddress: looks.toString("hex", 0, 6).replace(/..\B/g, "$&:"),
    ipAddress: `198.18.${looks.readUint8(6)}.${1 + (looks.readUint8(7) % 254)}`,
    wifiSignature: `Home-${looks.toString("hex", 8, 11).toUpperCase()}`,
  };
}

/** The decoys of any generation whose user name or password stands in `text`. */
export function decoysIn(secret: string, text: string): Origin[] {
  const found = new Map<string, Origin>();
  for (const [, prefix = "", hex = ""] of text.matchAll(TOKEN)) {
    const bytes = Buffer.from(hex, "hex");
    const tag = bytes.subarray(0, TAG_BYTES);
    const origin = masked(secret, tag, bytes.subarray(TAG_BYTES));
    if (!timingSafeEqual(tag, tagOf(secret, prefix.toLowerCase(), origin))) continue;
    found.set(origin.toString("hex"), {
      issuedAt: origin.readUint32BE() * SECOND,
      rotation: origin.readUint16BE(4),
      index: origin.readUint16BE(6),
    });
  }
  return [...found.values()];
}

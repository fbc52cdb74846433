import type { Socket } from "node:net";
import type { ErrorCode } from "../core/errors.ts";
import { MB } from "../core/units.ts";
import type { Variables } from "../platform/environment.ts";

/** Twice the largest policy. */
const MAX_MESSAGE_LENGTH = 4 * MB;
/** A part takes the kernel about 40 ms, which is all that a block or the killswitch waits while a feed loads. */
export const FEED_PART_SIZE = 5000;

export type Reply<Answer> = { answer: Answer } | { code: ErrorCode; message: string };

export const helperSocket = ({ CYD_HELPER_SOCKET, CYD_SYSTEM_ROOT = "" }: Variables): string =>
  CYD_HELPER_SOCKET || `${CYD_SYSTEM_ROOT}/run/cyd-helper/helper.sock`;

export const send = (socket: Socket, message: unknown): boolean => socket.write(`${JSON.stringify(message)}\n`);

/** One JSON value a line. Throws on anything else, and on a line without end. */
export async function* messagesFrom(socket: Socket): AsyncGenerator<unknown> {
  let pending = "";
  for await (const chunk of socket.setEncoding("utf8").iterator({ destroyOnReturn: false })) {
    const [first, ...rest] = String(chunk).split("\n");
    const lines = [pending + first, ...rest];
    pending = lines.pop() ?? "";
    if (pending.length > MAX_MESSAGE_LENGTH) throw new Error("the message is too long");
    for (const line of lines) yield JSON.parse(line);
  }
}

export async function* inParts<Item>(items: Iterable<Item> | AsyncIterable<Item>): AsyncGenerator<Item[]> {
  let part: Item[] = [];
  for await (const item of items) {
    if (part.push(item) < FEED_PART_SIZE) continue;
    yield part;
    part = [];
  }
  if (part.length > 0) yield part;
}

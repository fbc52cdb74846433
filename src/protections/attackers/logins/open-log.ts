import { closeSync, constants, fstatSync, openSync, readSync, type Stats } from "node:fs";
import { KB } from "../../../core/units.ts";
import { LineSplitter } from "../../../platform/text-lines.ts";

const CHUNK_BYTES = 64 * KB;
/** Several lines, with their time stamps: a file that was emptied and refilled will not repeat them. */
const REMEMBERED_BYTES = KB;

/** One log file, held open so that it can be read to its end under whatever name rotation gives it. */
export class OpenLog {
  readonly #descriptor: number;
  readonly #identity: Stats;
  #position = 0;
  #lastRead: Buffer = Buffer.alloc(0);
  #decoder = new TextDecoder();
  #splitter = new LineSplitter();

  constructor(path: string, from: "start" | "end") {
    // Opening a named pipe would otherwise wait for a writer.
    this.#descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    this.#identity = fstatSync(this.#descriptor);
    if (!this.#identity.isFile()) {
      this.close();
      throw new Error("it is not an ordinary file");
    }
    if (from === "start") return;
    // Passing over the last bytes keeps the start of a line that is half written.
    this.#position = Math.max(0, this.#identity.size - REMEMBERED_BYTES);
    this.#take(this.#bytesAt(this.#position, this.#identity.size - this.#position));
  }

  get hasContent(): boolean {
    return this.#position > 0;
  }

  is({ dev, ino }: Stats): boolean {
    return dev === this.#identity.dev && ino === this.#identity.ino;
  }

  /** The lines that the next chunk completes; null at the end of the file. */
  next(): string[] | null {
    if (!this.#bytesAt(this.#position - this.#lastRead.length, this.#lastRead.length).equals(this.#lastRead)) {
      this.#position = 0;
      this.#lastRead = Buffer.alloc(0);
      this.#decoder = new TextDecoder();
      this.#splitter = new LineSplitter();
    }
    const bytes = this.#bytesAt(this.#position, CHUNK_BYTES);
    return bytes.length === 0 ? null : this.#take(bytes);
  }

  close(): void {
    closeSync(this.#descriptor);
  }

  #bytesAt(position: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafe(length);
    return bytes.subarray(0, readSync(this.#descriptor, bytes, 0, length, position));
  }

  #take(bytes: Buffer): string[] {
    this.#position += bytes.length;
    this.#lastRead = Buffer.concat([this.#lastRead, bytes.subarray(-REMEMBERED_BYTES)]).subarray(-REMEMBERED_BYTES);
    // A writer that keeps its offset after truncation leaves a hole of zeros before its next line.
    return this.#splitter.take(this.#decoder.decode(bytes, { stream: true }).replaceAll("\0", ""));
  }
}

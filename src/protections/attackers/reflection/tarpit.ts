import { once } from "node:events";
import { type AddressInfo, createServer, type Server, type Socket } from "node:net";
import { type Cidr, contains, readAddress } from "../../../core/addresses.ts";
import { MINUTE } from "../../../core/units.ts";

/** A held connection costs this computer a descriptor and a buffer, so the attacker must not choose how many. */
export const TARPIT_LIMITS = { connections: 100, perSender: 10, holdMs: 10 * MINUTE };

/**
 * Accepts the connections that the firewall turns aside, and leaves them waiting.
 * It never reads from them, never writes to them and opens none of its own.
 */
export class Tarpit {
  readonly #held = new Map<Socket, Cidr>();
  #senders: readonly Cidr[] = [];
  #server: Server | undefined;

  constructor(
    private readonly onChange: () => void,
    private readonly limits = TARPIT_LIMITS,
  ) {}

  holding(sender?: Cidr): number {
    return [...this.#held.values()].filter((held) => sender === undefined || held === sender).length;
  }

  /** Answers the port. Without a host it takes every address: a turned connection arrives at the interface's own. */
  async open(port = 0, host?: string): Promise<number> {
    if (!this.#server) {
      const server = createServer((socket) => this.#take(socket));
      server.maxConnections = this.limits.connections;
      await once(server.listen({ port, host }), "listening");
      // Running out of descriptors costs one connection, and must not end the program.
      this.#server = server.on("error", () => {});
    }
    return (this.#server.address() as AddressInfo).port;
  }

  /** Lets go of everyone else, and stops listening when nobody is left. */
  holdOnly(senders: readonly Cidr[]): void {
    this.#senders = senders;
    for (const [socket, sender] of this.#held) if (!senders.includes(sender)) socket.destroy();
    if (senders.length > 0) return;
    this.#server?.close();
    this.#server = undefined;
  }

  #take(socket: Socket): void {
    socket.on("error", () => {});
    const peer = readAddress(socket.remoteAddress ?? "");
    const sender = peer.ok ? this.#senders.find((held) => contains(held, peer.value)) : undefined;
    if (!sender || this.holding(sender) >= this.limits.perSender) {
      socket.destroy();
      return;
    }
    const release = setTimeout(() => socket.destroy(), this.limits.holdMs);
    this.#held.set(socket, sender);
    socket.once("close", () => {
      clearTimeout(release);
      this.#held.delete(socket);
      this.onChange();
    });
    this.onChange();
  }
}

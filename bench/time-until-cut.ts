import type { makeHost } from "../tests/support/host.ts";

interface Probe {
  to: string;
  port: number;
  from?: string;
  /** A line to log once the connection works. Without it, the clock starts as the connection is opened. */
  trigger?: { log: string; line: string };
}

/** Bounces a byte off an echoing port every 2 ms, and answers when the first one that never came back was sent. */
export const timeUntilCut = (host: Awaited<ReturnType<typeof makeHost>>, probe: Probe): Promise<number> =>
  host.evaluate(async ({ to, port, from, trigger }: Probe, { net, once }) => {
    const [GAP_MS, SILENCE_MS, GIVE_UP_MS] = [2, 500, 10_000];
    let started = performance.now();
    const socket = net.connect({ host: to, port, localAddress: from, noDelay: true }).on("error", () => {});
    await once(socket, "connect", { signal: AbortSignal.timeout(GIVE_UP_MS) });
    if (trigger) {
      started = performance.now();
      process.getBuiltinModule("node:fs").appendFileSync(trigger.log, trigger.line);
    }
    try {
      for (let sentAt = performance.now(); sentAt - started < GIVE_UP_MS; sentAt = performance.now()) {
        socket.write("x");
        const echoed = await once(socket, "data", { signal: AbortSignal.timeout(SILENCE_MS) }).catch(() => null);
        if (!echoed) return sentAt - started;
        await new Promise((resolve) => setTimeout(resolve, GAP_MS));
      }
      throw new Error(`The connection to ${to} was never cut.`);
    } finally {
      socket.destroy();
    }
  }, probe);

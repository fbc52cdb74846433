import { once } from "node:events";
import { connect } from "node:net";
import { describe, expect, it, onTestFinished } from "vitest";
import { Tarpit } from "./tarpit.ts";

async function openTarpit(limits) {
  const tarpit = new Tarpit(() => {}, { connections: 4, perSender: 3, holdMs: 600_000, ...limits });
  const port = await tarpit.open(0, "127.0.0.1");
  tarpit.holdOnly(["127.0.0.2/32", "127.0.0.3/32"]);
  onTestFinished(() => tarpit.holdOnly([]));
  const heard = [];
  async function call(localAddress) {
    const socket = connect({ host: "127.0.0.1", port, localAddress }).on("error", () => {});
    socket.on("data", (bytes) => heard.push(bytes));
    await once(socket, "connect");
    return socket;
  }
  return { tarpit, call, heard };
}

describe("the tarpit", () => {
  it("holds no more than its limits, answers nothing, and turns strangers away", async () => {
    const { tarpit, call, heard } = await openTarpit();
    const sockets = [];
    for (const host of [9, 2, 2, 2, 2, 3, 3]) sockets.push(await call(`127.0.0.${host}`));
    await expect
      .poll(() => sockets.map(({ closed }) => closed))
      .toEqual([true, false, false, false, true, false, true]);
    expect([tarpit.holding(), tarpit.holding("127.0.0.2/32"), heard]).toEqual([4, 3, []]);
  });

  it("lets go of a released sender, and stops listening after the last", async () => {
    const { tarpit, call } = await openTarpit();
    const [released, kept] = [await call("127.0.0.2"), await call("127.0.0.3")];
    await expect.poll(() => tarpit.holding()).toBe(2);
    tarpit.holdOnly(["127.0.0.3/32"]);
    await expect.poll(() => [released.closed, kept.closed]).toEqual([true, false]);
    tarpit.holdOnly([]);
    await expect(call("127.0.0.3")).rejects.toThrow(/ECONNREFUSED/);
  });

  it("lets go when the time is up", async () => {
    const { call } = await openTarpit({ holdMs: 50 });
    const socket = await call("127.0.0.2");
    await expect.poll(() => socket.closed).toBe(true);
  });
});

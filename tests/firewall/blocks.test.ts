import { describe, expect, test } from "vitest";
import { PATIENT } from "../support/host.ts";
import { ADDRESSES } from "../support/namespaces.ts";
import { makeNetwork } from "../support/network.ts";

const { defender: HERE, attacker: THEM, bystander: OTHER } = ADDRESSES;

describe.each([4, 6])("a block over IPv%i", (v) => {
  test("stops both directions and open connections, spares others, and is undone", async () => {
    const { defender, attacker, machine, startHelper } = await makeNetwork();
    await Promise.all([startHelper(), defender.serve(80), attacker.serve(80)]);
    const [inbound, outbound] = [await attacker.connect(HERE[v], 80), await defender.connect(THEM[v], 80)];

    const { output, exitCode } = await machine.json("block", THEM[v]);
    expect([exitCode, output.receipt]).toEqual([0, `The kernel drops all traffic to and from ${THEM[v]}.`]);
    const passing = await Promise.all([
      inbound.echoes(),
      outbound.echoes(),
      attacker.reaches(HERE[v], 80),
      attacker.reaches(HERE[v], 80, { udp: true }),
      attacker.pings(HERE[v]),
      defender.reaches(THEM[v], 80),
    ]);
    expect(passing).toEqual([false, false, false, false, false, false]);
    await expect.poll(outbound.isClosed).toBe(true);
    expect(await attacker.reaches(HERE[v], 80, { from: OTHER[v], ...PATIENT })).toBe(true);

    expect((await machine.json("undo", output.id)).output.receipt).toBe(
      `The kernel no longer holds a block on ${THEM[v]}.`,
    );
    expect(await attacker.reaches(HERE[v], 80, PATIENT)).toBe(true);
  });
});

// Lives in a network namespace, keeps it alive, and runs the functions that its parent sends.
import dgram from "node:dgram";
import { once } from "node:events";
import net from "node:net";

const tools = { net, dgram, once, kept: {} };

process.on("message", async ({ id, source, argument }) => {
  try {
    process.send({ id, result: await new Function(`return ${source}`)()(argument, tools) });
  } catch (error) {
    process.send({ id, error: String(error.stack ?? error) });
  }
});
process.on("disconnect", () => process.exit());
process.send({ ready: true });

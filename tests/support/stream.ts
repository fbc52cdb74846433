import { get } from "node:http";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";

/** Collects the server's events, by name, until the test ends. */
export async function listen(url, headers = {}) {
  const events = { changed: [], notice: [] };
  const response = await new Promise((resolve) => get(`${url}/api/stream`, { headers }, resolve));
  onTestFinished(() => void response.destroy());
  let name;
  createInterface({ input: response })
    .on("error", () => {})
    .on("line", (line) => {
      if (line.startsWith("event: ")) name = line.slice(7);
      if (line.startsWith("data: ")) events[name].push(JSON.parse(line.slice(6)));
    });
  return events;
}

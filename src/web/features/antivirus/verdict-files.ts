import { api, type Item } from "../../api/client.ts";
import { saveFile } from "../../lib/save-file.ts";

type Verdict = Item<"GET /api/polymorphic-antivirus/verdicts">;

export async function exportVerdicts(): Promise<number> {
  const verdicts = await api("GET /api/polymorphic-antivirus/verdicts", {});
  saveFile("cyd-verdicts.json", new Blob([JSON.stringify(verdicts, null, 2)], { type: "application/json" }));
  return verdicts.length;
}

/** The decoder drops a byte order mark. Windows editors and shells also save as UTF-16, always with one. */
function decode(bytes: Uint8Array): string {
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

/** The server checks each entry. */
export async function readVerdicts(file: File): Promise<Verdict[]> {
  const text = decode(new Uint8Array(await file.arrayBuffer()));
  const notAnExport = `${file.name} is not a file of exported verdicts`;
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    throw new Error(`${notAnExport}: it is not JSON.`);
  }
  if (!Array.isArray(parsed)) throw new Error(`${notAnExport}: it holds no list.`);
  return parsed;
}

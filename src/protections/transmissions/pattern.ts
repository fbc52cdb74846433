import {
  type Cidr,
  contains,
  type IpAddress,
  type Port,
  parsePort,
  readCidr,
  shortText,
} from "../../core/addresses.ts";
import { CydError } from "../../core/errors.ts";

export type Pattern = { remote: Cidr } | { port: Port } | { program: string };

/** What a rule can tell a connection by. */
export interface Traits {
  remote: IpAddress;
  direction: "inbound" | "outbound";
  /** The one that was connected to. */
  port: number;
  program: string | null;
  path: string | null;
}

const FORMS = "Give an address or range (203.0.113.0/24), a port (port:25) or a program (program:curl).";

export function parsePattern(text: string): Pattern {
  const [, form = "", value = ""] = /^(port|program)\s*[:=\s]\s*(.+)$/is.exec(text.trim()) ?? [];
  if (form.toLowerCase() === "program") return { program: value };
  if (form !== "" || /^\s*\d+\s*$/.test(text)) return { port: parsePort(value || text) };
  const range = readCidr(text);
  if (range.ok) return { remote: range.value };
  const reason = /^[\d\s.:/]+$/.test(text) ? ` As an address, ${range.reason}.` : "";
  throw new CydError("bad_input", `${JSON.stringify(text)} is not a pattern.${reason} ${FORMS}`);
}

export function patternText(pattern: Pattern): string {
  if ("remote" in pattern) return shortText(pattern.remote);
  return "port" in pattern ? `port:${pattern.port}` : `program:${pattern.program}`;
}

export function matches(pattern: Pattern, { remote, direction, port, program, path }: Traits): boolean {
  if ("remote" in pattern) return contains(pattern.remote, remote);
  if ("port" in pattern) return direction === "outbound" && port === pattern.port;
  // The kernel cuts a process's name at 15 bytes, so the file's name is tried too.
  const names = [program, path, path?.slice(path.lastIndexOf("/") + 1)];
  return names.some((name) => name?.toLowerCase() === pattern.program.toLowerCase());
}

import { type IpAddress, readAddress } from "../../../core/addresses.ts";
import { BoundedMap } from "../bounded-map.ts";
import type { ServerMessage } from "./log-lines.ts";

export interface LoginFailure {
  address: IpAddress;
  /** Chosen by whoever tried, so it may hold anything. */
  user: string;
  count: number;
}

/** The server cuts a message here. A long user name could then put a forged address at its very end. */
const CUT_LENGTH = 500;
/** A hundred times the connections that the server lets wait for a login by default. */
const MAX_CONNECTIONS = 10_000;

const REPEATED = /^message repeated (\d{1,4}) times: \[ ?(.*?) ?\]$/i;

/**
 * The user name comes before the peer and may imitate it, so every form is anchored at both ends.
 * "Failed publickey" is left out: a client offers each of its keys in turn, even on its way to a good login.
 * - `notice`: an attempt has failed, and a `failure` line about the same attempt may follow.
 * - `end`: the connection ended without a login, which is all that a server that takes only keys logs.
 */
const FORMS = [
  [
    "failure",
    /^Failed (?:password|keyboard-interactive\S*) for (?:invalid user )?(.*) from (\S+)(?: port (\d+))?(?: ssh2)?$/i,
  ],
  ["notice", /^Invalid user (.*) from (\S+)(?: port (\d+))?$/i],
  ["notice", /^error: PAM: Authentication failure for (?!illegal user )(.*) from (\S+)$/i],
  [
    "end",
    /^(?:Connection (?:closed|reset) by|Disconnected from) (?:authenticating|invalid) user (.*) (\S+) port (\d+) \[preauth\]$/i,
  ],
  [
    "end",
    /^Disconnecting (?:authenticating|invalid) user (.*) (\S+) port (\d+): Too many authentication failures \[preauth\]$/i,
  ],
] as const;

type Kind = (typeof FORMS)[number][0];

/** Counts each failed attempt once, though the server writes up to four lines about it. */
export class FailureReader {
  /** The last counted line of each connection that is still open. */
  readonly #counted = new BoundedMap<string, Kind>(MAX_CONNECTIONS);

  read({ text: written, pid }: ServerMessage): LoginFailure | null {
    const repeated = REPEATED.exec(written.trimEnd());
    const text = repeated?.[2] ?? written.trimEnd();
    if (text.length >= CUT_LENGTH) return null;
    for (const [kind, form] of FORMS) {
      const [, user = "", peer, port] = form.exec(text) ?? [];
      if (peer === undefined) continue;
      const address = readAddress(peer);
      if (!address.ok) return null;
      // A line without a port can be tied to its connection only by the process that wrote it.
      const [byPort, byProcess] = [`${address.value} ${port}`, `${address.value} pid ${pid}`];
      const isNew = this.#isNewAttempt(kind, port ? byPort : byProcess, byProcess);
      const count = Number(repeated?.[1] ?? 1) - (isNew ? 0 : 1);
      return count > 0 ? { address: address.value, user, count } : null;
    }
    return null;
  }

  #isNewAttempt(kind: Kind, connection: string, byProcess: string): boolean {
    const last = this.#counted.get(byProcess) ?? this.#counted.get(connection);
    this.#counted.delete(byProcess);
    if (kind === "end") {
      this.#counted.delete(connection);
      return last === undefined;
    }
    this.#counted.set(connection, kind);
    return kind === "notice" || last !== "notice";
  }
}

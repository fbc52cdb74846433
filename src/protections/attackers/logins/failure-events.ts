import type { IpAddress } from "../../../core/addresses.ts";
import type { Core } from "../../../core/core.ts";
import type { Observation } from "../../../core/events.ts";
import { MINUTE } from "../../../core/units.ts";
import { shortUser } from "./attempts.ts";
import type { LoginFailure } from "./failure-reader.ts";

declare module "../../../core/events.ts" {
  interface EventKinds {
    /** Both are null in the row that counts a flood's further addresses. */
    "login-failure": { address: IpAddress | null; user: string | null };
  }
}

const MAX_ADDRESSES_A_MINUTE = 100;

/** Stores failed logins as events, in a bounded number of rows a minute. */
export class FailureEvents {
  #minute = 0;
  readonly #named = new Set<IpAddress>();

  constructor(private readonly core: Pick<Core, "events" | "now">) {}

  record(failures: readonly LoginFailure[]): void {
    const minute = Math.floor(this.core.now() / MINUTE);
    if (minute !== this.#minute) this.#named.clear();
    this.#minute = minute;
    const rows = new Map<string, Observation<"login-failure">>();
    for (const { address, user, count } of failures) {
      if (this.#named.size < MAX_ADDRESSES_A_MINUTE) this.#named.add(address);
      const detail = this.#named.has(address) ? { address, user: shortUser(user) } : { address: null, user: null };
      const key = detail.address ?? "others";
      rows.set(key, { key, detail, count: count + (rows.get(key)?.count ?? 0) });
    }
    this.core.events.record("login-failure", [...rows.values()]);
  }
}

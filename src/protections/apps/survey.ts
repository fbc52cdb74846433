import type { AppSource } from "../../core/vocabulary.ts";
import { listFolder } from "../../platform/paths.ts";
import { isAbsence } from "../../platform/small-files.ts";
import { causeOf } from "../../platform/system-errors.ts";
import type { App, Gap, Inventory } from "./app.ts";

/** Collects one source's apps, and turns each failure into a gap so that the rest is still read. */
export class Survey implements Inventory {
  readonly apps: App[] = [];
  readonly gaps: Gap[] = [];

  constructor(private readonly source: AppSource) {}

  missed(subject: string, reason: string): void {
    this.gaps.push({ source: this.source, subject, reason });
  }

  attempt<Result>(subject: string, read: () => Result): Result | null {
    try {
      return read();
    } catch (error) {
      this.missed(subject, `It could not be read: ${causeOf(error)}.`);
      return null;
    }
  }

  add(subject: string, read: () => App | null): void {
    const app = this.attempt(subject, read);
    if (app) this.apps.push(app);
  }

  /** A folder that is not there is no gap: the program is not installed. */
  namesIn(folder: string): string[] {
    const names = this.attempt(folder, () => {
      try {
        return listFolder(folder).map(({ name }) => name);
      } catch (error) {
        if (isAbsence(error)) return [];
        throw error;
      }
    });
    return (names ?? []).sort();
  }
}

/** Manifests are written by strangers, so any field may hold any type. */
export const recordOf = (value: unknown): Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as Record<string, unknown>) : {};
export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const textsOf = (value: unknown): string[] => listOf(value).filter((item) => typeof item === "string");
export const textOf = (value: unknown): string | null => (typeof value === "string" && value !== "" ? value : null);

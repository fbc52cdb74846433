export type ErrorCode = "bad_input" | "not_owner" | "not_found" | "refused" | "too_large" | "unavailable";

/** An expected failure, whose message is written for the owner. */
export class CydError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
